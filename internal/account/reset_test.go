package account_test

import (
	"context"
	"errors"
	"path"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

func (m *team) resetLink(of account.Actor) string {
	m.t.Helper()
	link, err := m.MakeResetLink(m.t.Context(), operator, of.User)
	m.expect("", err)
	return path.Base(link.URL)
}

func TestAResetLinkIsGoodOnceEndsSignInsAndLiftsTheThrottle(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann := m.member("ann@example.com", account.Editor)
	older := m.signIn("", "ann@example.com", password, "")
	for range 10 {
		m.signIn("wrong_credentials", "ann@example.com", "guess", "")
	}
	m.signIn("too_many_attempts", "ann@example.com", password, "")

	replaced, token := m.resetLink(ann), m.resetLink(ann)
	m.expect("not_found", m.RedeemReset(ctx, replaced, "another password"))
	m.expect("invalid_password", m.RedeemReset(ctx, token, "short"))
	m.expect("", m.RedeemReset(ctx, token, "another password"))
	m.expect("not_found", m.RedeemReset(ctx, token, "a third password"))
	m.expect("unauthenticated", second(m.Authenticate(ctx, older)))
	m.signIn("", "ann@example.com", "another password", "")
}

func TestAResetLinkEndsWithAgeANewPasswordOrItsMakersRights(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann, bo := m.member("ann@example.com", account.Editor), m.member("bo@example.com", account.Editor)
	token := m.resetLink(ann)
	m.now = m.now.Add(24*time.Hour - time.Second)
	m.expect("", second(m.ResetOffer(ctx, token)))
	m.now = m.now.Add(time.Second)
	m.expect("not_found", second(m.ResetOffer(ctx, token)))

	token = m.resetLink(ann)
	m.expect("", second(m.ChangePassword(ctx, ann, password, "another password", office)))
	m.expect("not_found", second(m.ResetOffer(ctx, token)))

	m.expect("", m.SetAdmin(ctx, operator, ann.User, true))
	bo.Admin = true
	link, err := m.MakeResetLink(ctx, bo, ann.User)
	m.expect("", err)
	m.expect("", m.SetAdmin(ctx, operator, bo.User, false))
	m.expect("not_found", second(m.ResetOffer(ctx, path.Base(link.URL))))
}

// postbox holds a mail until the test takes it, and then fails.
type postbox chan account.ResetLink

func (p postbox) MailReset(ctx context.Context, _ account.User, link account.ResetLink, _ string) error {
	select {
	case p <- link:
	case <-ctx.Done():
	}
	return errors.New("the mail server is slow and broken")
}

func TestAskingForAMailTellsNobodyWhoHasAnAccount(t *testing.T) {
	c, ctx, box := newCompany(t), t.Context(), make(postbox)
	c.member("ann@example.com", account.Editor)
	c.enter(account.Errand{Invitation: c.invite(operator, account.Viewer)}, person("1", "no-password@example.com"))
	c.expect("no_mail", c.RequestReset(ctx, "ann@example.com", "en", office))
	c.Mailer = box
	for _, email := range []string{" Ann@example.com", "nobody@example.com", "no-password@example.com"} {
		for _, want := range []string{"", "", "", "asked_too_often"} {
			c.expect(want, c.RequestReset(ctx, email, "en", office))
		}
	}
	links := []account.ResetLink{<-box, <-box, <-box}
	go func() {
		c.AwaitMail()
		close(box)
	}()
	if extra, sent := <-box; sent {
		t.Fatalf("a fourth mail has %+v", extra)
	}
	if user, err := c.ResetOffer(ctx, path.Base(links[0].URL)); user.Email != "ann@example.com" || !links[0].ExpiresAt.Equal(c.now.Add(time.Hour)) {
		t.Fatalf("%+v is for %+v (%v)", links[0], user, err)
	}
	c.expect("", c.RedeemReset(ctx, path.Base(links[0].URL), "another password"))
	c.expect("not_found", c.RedeemReset(ctx, path.Base(links[1].URL), "a third password"))
}
