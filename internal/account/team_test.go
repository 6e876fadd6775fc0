package account_test

import (
	"errors"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

const password = "correct horse battery"

var operator = account.Operator("test")

// team is the service on a real store, with a clock that the test moves.
type team struct {
	*account.Service
	t   *testing.T
	now time.Time
}

func newTeam(t *testing.T) *team {
	t.Parallel()
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	m := &team{t: t, now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	m.Service = account.NewService(store, slog.New(slog.DiscardHandler), func() time.Time { return m.now })
	return m
}

// code returns a fault's code, "" for no error, and the text of any other error.
func code(err error) string {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return f.Code
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func (m *team) expect(want string, err error) {
	m.t.Helper()
	if code(err) != want {
		m.t.Fatalf("got error %v, want code %q", err, want)
	}
}

func (m *team) actor(c account.Credentials) account.Actor {
	m.t.Helper()
	actor, err := m.Authenticate(m.t.Context(), c)
	m.expect("", err)
	return actor
}

// signUp accepts an invitation as a new user, and returns their session's token.
func (m *team) signUp(invitation, email string) string {
	m.t.Helper()
	session, err := m.SignUp(m.t.Context(), invitation, account.SignUp{Email: email, Password: password})
	m.expect("", err)
	return session.Token
}

func (m *team) invite(by account.Actor, role account.Role) string {
	m.t.Helper()
	_, token, err := m.Invite(m.t.Context(), by, role, "")
	m.expect("", err)
	return token
}

// member adds a user to the first workspace.
func (m *team) member(email string, role account.Role) account.Actor {
	m.t.Helper()
	return m.actor(account.Credentials{Session: m.signUp(m.invite(operator, role), email)})
}

// neighbour adds a workspace, and returns its owner.
func (m *team) neighbour(email string) account.Actor {
	m.t.Helper()
	_, invitation, err := m.CreateWorkspace(m.t.Context(), operator, "Next door")
	m.expect("", err)
	return m.actor(account.Credentials{Session: m.signUp(invitation, email)})
}

func second[T any](_ T, err error) error { return err }

func third[T, U any](_ T, _ U, err error) error { return err }
