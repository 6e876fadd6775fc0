package account_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/hoptrail/hoptrail/internal/account"
)

// phone is an authenticator app, and the recovery codes that came with it.
type phone struct {
	m        *team
	secret   string
	recovery []string
}

func (p phone) at(offset time.Duration) string {
	code, err := totp.GenerateCode(p.secret, p.m.now.Add(offset))
	p.m.expect("", err)
	return code
}

// next waits for a new code.
func (p phone) next() string {
	p.m.now = p.m.now.Add(30 * time.Second)
	return p.at(0)
}

func (m *team) enrol(by account.Actor, proof account.Proof) phone {
	m.t.Helper()
	uri, err := m.BeginTwoFactor(m.t.Context(), by, proof)
	m.expect("", err)
	key, err := otp.NewKeyFromURL(uri)
	m.expect("", err)
	p := phone{m: m, secret: key.Secret()}
	m.expect("invalid_code", second(m.ConfirmTwoFactor(m.t.Context(), by, "guess")))
	p.recovery, err = m.ConfirmTwoFactor(m.t.Context(), by, p.at(0))
	m.expect("", err)
	return p
}

func (m *team) signIn(want, email, plain, code string) account.Credentials {
	m.t.Helper()
	session, err := m.SignIn(m.t.Context(), email, plain, code, office)
	m.expect(want, err)
	return account.Credentials{Session: session.Token}
}

func TestEachCodeIsGoodOnce(t *testing.T) {
	m := newTeam(t)
	app := m.enrol(m.member("ann@example.com", account.Editor), account.Proof{Password: password})
	try := func(want, code string) {
		t.Helper()
		m.signIn(want, "ann@example.com", password, code)
	}
	try("code_required", "")
	try("wrong_code", app.at(0))
	m.now = m.now.Add(5 * time.Minute)
	m.signIn("wrong_credentials", "ann@example.com", "guess", app.at(0))
	try("wrong_code", app.at(-time.Minute))
	try("wrong_code", app.at(time.Minute))
	try("", app.at(0)[:3]+" "+app.at(0)[3:])
	try("wrong_code", app.at(0))
	try("wrong_code", app.at(-30*time.Second))
	try("", app.at(30*time.Second))
	try("", strings.ToUpper(app.recovery[0]))
	try("wrong_code", app.recovery[0])
}

func TestGuessingCodesIsThrottledEvenAcrossAReset(t *testing.T) {
	m := newTeam(t)
	ann := m.member("ann@example.com", account.Editor)
	app := m.enrol(ann, account.Proof{Password: password})
	for range 10 {
		m.expect("invalid_code", second(m.RenewRecoveryCodes(t.Context(), ann, account.Proof{Password: password, Code: "guess"})))
	}
	m.expect("", m.RedeemReset(t.Context(), m.resetLink(ann), "another password"))
	m.signIn("code_required", "ann@example.com", "another password", "")
	m.signIn("too_many_codes", "ann@example.com", "another password", app.next())
	m.now = m.now.Add(5 * time.Minute)
	m.signIn("", "ann@example.com", "another password", app.next())
}

func TestChangingCodesTakesThePasswordAndACode(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann := m.member("ann@example.com", account.Editor)
	m.expect("wrong_password", second(m.BeginTwoFactor(ctx, ann, account.Proof{})))
	older := m.signIn("", "ann@example.com", password, "")
	old := m.enrol(ann, account.Proof{Password: password})
	m.expect("unauthenticated", second(m.Authenticate(ctx, older)))

	m.expect("invalid_code", second(m.BeginTwoFactor(ctx, ann, account.Proof{Password: password})))
	m.expect("invalid_code", m.EndTwoFactor(ctx, ann, account.Proof{Password: password}))
	app := m.enrol(ann, account.Proof{Password: password, Code: old.recovery[0]})
	m.signIn("wrong_code", "ann@example.com", password, old.recovery[1])
	m.signIn("wrong_code", "ann@example.com", password, old.next())
	m.expect("", m.EndTwoFactor(ctx, ann, account.Proof{Password: password, Code: app.next()}))
	m.signIn("", "ann@example.com", password, "")
}

func TestAWorkspaceThatRequiresCodesKeepsOutWhoeverHasNone(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann, require := m.member("ann@example.com", account.Owner), account.WorkspaceChange{RequireTwoFactor: new(true)}
	older := account.Credentials{Session: m.signUp(m.invite(operator, account.Owner), "bo@example.com")}
	m.expect("", m.SetAdmin(ctx, operator, m.actor(older).User, true))
	_, key, err := m.CreateKey(ctx, ann, "CRM", account.KeyRights{}, 10)
	m.expect("", err)
	m.expect("two_factor_off", m.ChangeWorkspace(ctx, ann, require))
	app := m.enrol(ann, account.Proof{Password: password})
	m.expect("", m.ChangeWorkspace(ctx, ann, require))
	m.expect("two_factor_kept", m.EndTwoFactor(ctx, ann, account.Proof{Password: password, Code: app.next()}))

	bo := m.actor(older)
	m.expect("two_factor_required", second(m.Members(ctx, m.member("invited@example.com", account.Owner))))
	m.expect("two_factor_required", second(m.Members(ctx, bo)))
	m.expect("two_factor_required", third(m.CreateKey(ctx, bo, "Way round", account.KeyRights{}, 10)))
	m.expect("two_factor_required", m.RemoveTwoFactor(ctx, m.actor(account.Credentials{Session: older.Session, Workspace: unknown}), ann.User))
	m.expect("", second(m.Members(ctx, m.actor(account.Credentials{Key: key}))))

	m.enrol(bo, account.Proof{Password: password})
	bo = m.actor(older)
	m.expect("own_two_factor", m.RemoveTwoFactor(ctx, bo, bo.User))
	m.expect("", m.RemoveTwoFactor(ctx, bo, ann.User))
	m.expect("two_factor_required", second(m.Members(ctx, m.actor(m.signIn("", "ann@example.com", password, "")))))
}
