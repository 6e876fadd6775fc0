package sqlstore

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const teamPassword = "correct horse battery"

var office = netip.MustParseAddr("192.0.2.1")

var operator = account.Operator("test")

// team is the account service on a real store, with a clock that the test moves.
type team struct {
	*account.Service
	t     *testing.T
	store *Store
	now   time.Time
}

func eachTeam(t *testing.T, test func(*testing.T, *team)) {
	t.Parallel()
	eachStore(t, func(t *testing.T, s *Store) {
		m := &team{t: t, store: s, now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
		m.Service = account.NewService(s, slog.New(slog.DiscardHandler), func() time.Time { return m.now })
		test(t, m)
	})
}

// expect fails the test unless err is a fault with the code, or nil given no code.
func (m *team) expect(code string, err error) {
	m.t.Helper()
	if f, ok := errors.AsType[*fault.Error](err); (ok && f.Code == code) || (err == nil && code == "") {
		return
	}
	m.t.Fatalf("got error %v, want code %q", err, code)
}

func (m *team) setUp() account.Session {
	m.t.Helper()
	token, err := m.SetupToken(m.t.Context(), operator)
	m.expect("", err)
	session, err := m.SetUp(m.t.Context(), token, account.SignUp{Email: "Ann@Example.com", Password: teamPassword}, "")
	m.expect("", err)
	return session
}

func (m *team) invite(inviter int64, role account.Role) string {
	m.t.Helper()
	_, token, err := m.Invite(m.t.Context(), account.Actor{Workspace: account.FirstWorkspace, Role: account.Owner, User: inviter}, role, "")
	m.expect("", err)
	return token
}

func (m *team) add(email string, role account.Role) account.Session {
	m.t.Helper()
	session, err := m.SignUp(m.t.Context(), m.invite(0, role), account.SignUp{Email: email, Password: teamPassword})
	m.expect("", err)
	return session
}

func (m *team) actor(c account.Credentials, code string) account.Actor {
	m.t.Helper()
	actor, err := m.Authenticate(m.t.Context(), c)
	m.expect(code, err)
	return actor
}

// race makes n calls at once, and returns how many succeeded. The others must be refused with the code.
func (m *team) race(n int, code string, call func(i int) error) (succeeded int) {
	m.t.Helper()
	errs := make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { errs[i] = call(i) })
	}
	calls.Wait()
	for _, err := range errs {
		if err == nil {
			succeeded++
		} else {
			m.expect(code, err)
		}
	}
	return succeeded
}

func TestSetUpWorksOnceEvenInParallel(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		token, err := m.SetupToken(t.Context(), operator)
		m.expect("", err)
		for _, wrong := range []string{"", token + "x"} {
			_, err = m.SetUp(t.Context(), wrong, account.SignUp{Email: "a@example.com", Password: teamPassword}, "")
			m.expect("wrong_setup_token", err)
		}
		won := m.race(4, "already_set_up", func(i int) error {
			_, err := m.SetUp(t.Context(), token, account.SignUp{Email: fmt.Sprintf("u%d@example.com", i), Password: teamPassword}, "")
			return err
		})
		if token, err = m.SetupToken(t.Context(), operator); won != 1 || token != "" || err != nil {
			t.Fatalf("%d set-ups succeeded, and the token is then %q (%v)", won, token, err)
		}
	})
}

func TestABadSignUpNamesItsFieldAndKeepsTheInvitation(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.setUp()
		token := m.invite(0, account.Viewer)
		for form, code := range map[account.SignUp]string{
			{Email: "bo", Password: teamPassword}:                                             "invalid_email",
			{Email: "Bo <bo@example.com>", Password: teamPassword}:                            "invalid_email",
			{Email: strings.Repeat("é", 125) + "@example.com", Password: teamPassword}:        "invalid_email",
			{Email: " ANN@example.com ", Password: teamPassword}:                              "email_taken",
			{Email: "bo@example.com", Password: "1234567"}:                                    "invalid_password",
			{Email: "bo@example.com", Password: strings.Repeat("x", 257)}:                     "invalid_password",
			{Email: "bo@example.com", Password: teamPassword, Name: "a\nb"}:                   "invalid_name",
			{Email: "bo@example.com", Password: teamPassword, Name: strings.Repeat("名", 101)}: "invalid_name",
		} {
			_, err := m.SignUp(t.Context(), token, form)
			m.expect(code, err)
		}
		longest := account.SignUp{Email: "bö@example.com", Password: strings.Repeat("🍋", 256), Name: strings.Repeat("🍋", 100)}
		session, err := m.SignUp(t.Context(), token, longest)
		m.expect("", err)
		if actor := m.actor(account.Credentials{Session: session.Token}, ""); actor.Name != longest.Name || actor.Role != account.Viewer || actor.Admin {
			t.Fatalf("signed up as %+v", actor)
		}
	})
}

func TestASessionEndsWithSignOutOrAge(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		first := account.Credentials{Session: m.setUp().Token}
		second, err := m.SignIn(t.Context(), " ann@EXAMPLE.com", teamPassword, "", office)
		m.expect("", err)
		m.expect("", m.SignOut(t.Context(), second.Token))
		m.actor(account.Credentials{Session: second.Token}, "unauthenticated")
		m.now = m.now.Add(account.SessionLifetime - time.Second)
		if actor := m.actor(first, ""); !actor.Admin || actor.Role != account.Owner || actor.Workspace != account.FirstWorkspace {
			t.Fatalf("the first user is %+v", actor)
		}
		m.now = m.now.Add(time.Second)
		m.actor(first, "unauthenticated")
	})
}

func TestGuessingIsThrottledWithoutLockingTheUserOutElsewhere(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.setUp()
		signIn := func(password string, from netip.Addr) error {
			_, err := m.SignIn(t.Context(), "ann@example.com", password, "", from)
			return err
		}
		m.expect("", signIn(teamPassword, office))
		for range 10 {
			m.expect("wrong_credentials", signIn("guess", office))
		}
		m.expect("too_many_attempts", signIn(teamPassword, office))
		m.expect("", signIn(teamPassword, netip.MustParseAddr("192.0.2.2")))
		m.now = m.now.Add(61 * time.Second)
		m.expect("", signIn(teamPassword, office))
	})
}

func TestANewPasswordEndsEveryOlderSession(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		old := m.setUp()
		_, err := m.ChangePassword(t.Context(), old.Actor(), "not the password", "another password", office)
		m.expect("invalid_current_password", err)
		fresh, err := m.ChangePassword(t.Context(), old.Actor(), teamPassword, "another password", office)
		m.expect("", err)
		m.actor(account.Credentials{Session: old.Token}, "unauthenticated")
		m.actor(account.Credentials{Session: fresh.Token}, "")
		// This is a sign-in that had checked the old password just before the change.
		m.expect("not_found", m.store.AddSession(t.Context(), old.User, account.SignIn{Hash: []byte("late"), UsedAt: m.now, ExpiresAt: m.now.Add(time.Hour)}))

		reset, err := m.ResetPassword(t.Context(), operator, "ANN@example.com")
		m.expect("", err)
		m.actor(account.Credentials{Session: fresh.Token}, "unauthenticated")
		_, err = m.SignIn(t.Context(), "ann@example.com", reset, "", office)
		m.expect("", err)
	})
}

func TestAWorkspaceKeepsAnOwnerWhenAllGoAtOnce(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		owners := []int64{m.setUp().User.ID}
		for i := range 5 {
			owners = append(owners, m.add(fmt.Sprintf("u%d@example.com", i), account.Owner).User.ID)
		}
		for range 10 {
			gone := m.race(len(owners), "last_owner", func(i int) error {
				return m.SetRole(t.Context(), operator, owners[i], account.Editor)
			})
			if gone != len(owners)-1 {
				t.Fatalf("%d of %d owners were demoted", gone, len(owners))
			}
			for _, id := range owners {
				m.expect("", m.SetRole(t.Context(), operator, id, account.Owner))
			}
		}
		m.race(len(owners), "last_owner", func(i int) error { return m.RemoveMember(t.Context(), operator, owners[i]) })
		if members, err := m.Members(t.Context(), operator); len(members) != 1 || members[0].Role != account.Owner {
			t.Fatalf("members left: %+v (%v)", members, err)
		}
	})
}

func TestTheLastAdminAndALastOwnerCannotBeDeleted(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		ann, bo := m.setUp(), m.add("bo@example.com", account.Editor)
		m.expect("last_admin", m.SetAdmin(t.Context(), operator, ann.User.ID, false))
		m.expect("last_admin", m.DeleteUser(t.Context(), operator, ann.User.ID))
		m.expect("", m.SetAdmin(t.Context(), operator, bo.User.ID, true))
		m.expect("", m.SetAdmin(t.Context(), operator, bo.User.ID, true))
		m.expect("last_owner", m.DeleteUser(t.Context(), operator, ann.User.ID))
		m.actor(account.Credentials{Session: ann.Token}, "")
		m.expect("", m.DeleteUser(t.Context(), operator, bo.User.ID))
		m.actor(account.Credentials{Session: bo.Token}, "unauthenticated")
		if usage, err := m.store.WorkspaceUsage(t.Context()); len(usage) != 1 || usage[0].Members != 1 || usage[0].Name != "My workspace" {
			t.Fatalf("usage %+v (%v)", usage, err)
		}
	})
}

func TestAnInvitationAdmitsOnePersonWithinAWeek(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		ann := m.setUp().User.ID
		token, late := m.invite(ann, account.Editor), m.invite(ann, account.Editor)
		m.expect("already_member", m.Join(t.Context(), account.Actor{User: ann}, token))
		joined := m.race(4, "not_found", func(i int) error {
			_, err := m.SignUp(t.Context(), token, account.SignUp{Email: fmt.Sprintf("u%d@example.com", i), Password: teamPassword})
			return err
		})
		if users, err := m.Users(t.Context(), operator); joined != 1 || len(users) != 2 {
			t.Fatalf("%d joined, and there are %d users (%v)", joined, len(users), err)
		}
		m.now = m.now.AddDate(0, 0, 7)
		_, err := m.Invitation(t.Context(), late)
		m.expect("not_found", err)
	})
}

func TestARemovedOwnerCannotReturnByTheirOwnInvitation(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.setUp()
		bo := m.add("bo@example.com", account.Owner)
		token := m.invite(bo.User.ID, account.Owner)
		m.expect("", m.RemoveMember(t.Context(), operator, bo.User.ID))
		m.expect("not_found", m.Join(t.Context(), bo.Actor(), token))
		if actor := m.actor(account.Credentials{Session: bo.Token, Workspace: account.FirstWorkspace}, ""); actor.Role != account.NoRole || actor.Workspace != 0 {
			t.Fatalf("a removed member is %+v", actor)
		}
	})
}

func TestTheInitialKeyIsMadeOnceAndStaysRevoked(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.race(8, "", func(int) error { return m.Start(t.Context(), "short") })
		actor := m.actor(account.Credentials{Key: "short"}, "")
		if keys, err := m.Keys(t.Context(), operator); len(keys) != 1 || !actor.Admin || actor.Role != account.Owner {
			t.Fatalf("keys %+v (%v), actor %+v", keys, err, actor)
		}
		m.expect("", m.RevokeKey(t.Context(), operator, actor.Key))
		for _, key := range []string{"short", "another"} {
			m.expect("", m.Start(t.Context(), key))
			m.actor(account.Credentials{Key: key}, "unauthenticated")
		}
	})
}

func TestAKeyRecordsItsUseAndKeepsToItsRate(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		key, secret, err := m.CreateKey(t.Context(), operator, "CRM", account.KeyRights{ReadOnly: true}, 2)
		m.expect("", err)
		holder := account.Credentials{Key: secret}
		m.actor(holder, "")
		m.actor(holder, "")
		m.actor(holder, "rate_limited")
		m.now = m.now.Add(31 * time.Second)
		m.actor(holder, "")
		m.actor(holder, "rate_limited")

		m.now = m.now.Add(time.Minute)
		for range 2 {
			_, err = m.UpdateKey(t.Context(), operator, key.ID, account.KeyChange{RateLimit: new(100)})
			m.expect("", err)
		}
		for range 100 {
			m.actor(holder, "")
		}
		if keys, err := m.Keys(t.Context(), operator); err != nil || !keys[0].UsedAt.Equal(m.now) || keys[0].Role != account.Viewer {
			t.Fatalf("keys %+v (%v)", keys, err)
		}
	})
}

func TestTheStoreKnowsItsSize(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		if size, err := s.Bytes(t.Context()); size < 4096 || err != nil {
			t.Fatalf("size %d (%v)", size, err)
		}
	})
}
