package account_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

func TestAFloodOfFailedSignInsIsBoundedAndHidesNoGuessAtAnAccount(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann := m.member("ann@example.com", account.Owner)
	for i := range 25 {
		m.expect("wrong_credentials", second(m.SignIn(ctx, fmt.Sprint("typed-password-", i), "guess", "", netip.Addr{})))
	}
	m.expect("wrong_credentials", second(m.SignIn(ctx, "ann@example.com", "guess", "", netip.Addr{})))

	failed := audit.Filter{Action: audit.SignInFailed}
	all, err := m.InstanceAuditLog(ctx, account.Operator("test"), failed, 100)
	if len(all) != 21 || strings.Contains(fmt.Sprint(all), "typed-password") {
		t.Errorf("the instance's log has %d entries: %v (%v)", len(all), all, err)
	}
	if own, err := m.AuditLog(ctx, ann, failed, 100); len(own) != 1 || own[0].Target != "ann@example.com" || own[0].Actor != "" {
		t.Errorf("the workspace's log has %+v (%v)", own, err)
	}
}

type fullAuditLog struct{ *sqlstore.Store }

func (fullAuditLog) AddAuditEntries(context.Context, []audit.Entry) error { return syscall.ENOSPC }

func TestASignInThatTheAuditLogCannotTakeSucceedsAndGoesToTheServersLog(t *testing.T) {
	ctx := t.Context()
	store, err := sqlstore.OpenSQLite(ctx, filepath.Join(t.TempDir(), "links.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	var log bytes.Buffer
	s := account.NewService(fullAuditLog{store}, slog.New(slog.NewTextHandler(&log, nil)), time.Now)
	token, _ := s.SetupToken(ctx, account.Operator("test"))
	if _, err := s.SetUp(ctx, token, account.SignUp{Email: "ann@example.com", Password: "long enough"}, ""); err != nil {
		t.Fatal(err)
	}
	log.Reset()
	if _, err := s.SignIn(ctx, "ann@example.com", "long enough", "", netip.Addr{}); err != nil || !strings.Contains(log.String(), "action=sign_in.succeeded actor=ann@example.com") {
		t.Errorf("got %v, and the log %q", err, log.String())
	}
}
