package account_test

import (
	"maps"
	"net/netip"
	"path"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/oidc"
	"github.com/hoptrail/hoptrail/internal/oidc/testprovider"
)

var (
	office = netip.MustParseAddr("192.0.2.1")
	person = testprovider.Person
)

// company is a team with a provider.
type company struct {
	*team
	provider *testprovider.Server
}

func newCompany(t *testing.T) company { return withProvider(newTeam(t)) }

func withProvider(m *team) company {
	c := company{m, testprovider.Start(m.t)}
	var err error
	m.Provider, err = oidc.New(oidc.Settings{Issuer: c.provider.URL, ClientID: testprovider.ClientID}, "http://127.0.0.1/callback")
	m.expect("", err)
	return c
}

// trip goes to the provider, and returns what the browser brings back.
func (c company) trip(e account.Errand, claims testprovider.Claims) account.Return {
	c.t.Helper()
	departure, err := c.BeginProviderSignIn(c.t.Context(), e, office)
	c.expect("", err)
	state, code := c.provider.Approve(c.t, departure.URL, claims)
	return account.Return{Secret: departure.Secret, State: state, Code: code}
}

func (c company) finish(want string, r account.Return) account.Arrival {
	c.t.Helper()
	arrival, err := c.FinishProviderSignIn(c.t.Context(), r)
	c.expect(want, err)
	return arrival
}

func (c company) enter(e account.Errand, claims testprovider.Claims) account.Actor {
	c.t.Helper()
	return c.actor(account.Credentials{Session: c.finish("", c.trip(e, claims)).Session.Token})
}

func (c company) connectTrip(session string, claims testprovider.Claims) account.Return {
	c.t.Helper()
	departure, err := c.BeginConnect(c.t.Context(), c.actor(account.Credentials{Session: session}), account.Proof{Password: password}, "/")
	c.expect("", err)
	state, code := c.provider.Approve(c.t, departure.URL, claims)
	return account.Return{Secret: departure.Secret, Session: session, State: state, Code: code}
}

func (c company) admitDomain(domain string, role account.Role) {
	c.t.Helper()
	c.expect("", second(c.AdmitMailDomain(c.t.Context(), operator, domain, account.FirstWorkspace, role)))
}

func TestAProvidersAnswerCountsOnlyIfEveryPartIsRight(t *testing.T) {
	c := newCompany(t)
	c.admitDomain("example.com", account.Viewer)
	ann := person("1", "ann@example.com")
	for name, wrong := range map[string]testprovider.Claims{
		"nonce": {"nonce": "another"}, "no nonce": {"nonce": ""}, "audience": {"aud": "another"}, "issuer": {"iss": "https://other.example"},
		"party": {"azp": "another"}, "shared audience": {"aud": []string{testprovider.ClientID, "another"}}, "expiry": {"exp": 1}, "subject": {"sub": ""},
	} {
		claims := maps.Clone(ann)
		maps.Copy(claims, wrong)
		if _, err := c.FinishProviderSignIn(t.Context(), c.trip(account.Errand{}, claims)); code(err) != "oidc_refused" {
			t.Errorf("a wrong %s: got %v", name, err)
		}
	}
	mine, theirs := c.trip(account.Errand{}, ann), c.trip(account.Errand{}, ann)
	c.finish("oidc_expired", account.Return{Secret: mine.Secret, State: theirs.State, Code: mine.Code})
	c.finish("oidc_expired", account.Return{State: mine.State, Code: mine.Code})
	// PKCE ties a code to the browser that asked for it.
	c.finish("oidc_refused", account.Return{Secret: theirs.Secret, State: theirs.State, Code: mine.Code})

	mixedUp, cancelled, late := c.trip(account.Errand{}, ann), c.trip(account.Errand{}, ann), c.trip(account.Errand{}, ann)
	mixedUp.Issuer, cancelled.Error = "https://other.example", "access_denied"
	c.finish("oidc_refused", mixedUp)
	c.finish("oidc_denied", cancelled)
	interrupted := c.trip(account.Errand{}, ann)
	c.provider.Down.Store(true)
	c.finish("oidc_unavailable", interrupted)
	c.provider.Down.Store(false)
	c.provider.Key = testprovider.NewKey(t)
	c.finish("oidc_refused", c.trip(account.Errand{}, ann))
	if users, err := c.Users(t.Context(), operator); len(users) != 0 || err != nil {
		t.Fatalf("refused sign-ins made the users %+v (%v)", users, err)
	}

	c.finish("", mine)
	c.finish("oidc_expired", mine)
	c.now = c.now.Add(account.TripLifetime)
	c.finish("oidc_expired", late)
}

func TestASignInEndsOnlyOnTheDashboard(t *testing.T) {
	c := newCompany(t)
	for next, want := range map[string]string{
		"/links?q=a b": "/links?q=a b", "": "/", "https://evil.example": "/", "//evil.example": "/", `/\evil.example`: "/", "/\t/evil.example": "/", "/a\r\nb": "/",
	} {
		if got := c.finish("not_admitted", c.trip(account.Errand{Next: next}, person("1", "ann@example.com"))).Next; got != want {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}

func TestAnAddressAloneNeverOpensAnAccount(t *testing.T) {
	c := newCompany(t)
	session := c.signUp(c.invite(operator, account.Owner), "ann@example.com")
	ann, identity := c.actor(account.Credentials{Session: session}), person("1", "ann@example.com")
	c.finish("not_admitted", c.trip(account.Errand{}, identity))
	c.admitDomain("example.com", account.Viewer)
	c.finish("email_taken", c.trip(account.Errand{}, identity))
	c.finish("email_taken", c.trip(account.Errand{Invitation: c.invite(operator, account.Viewer)}, identity))

	c.expect("wrong_password", second(c.BeginConnect(t.Context(), ann, account.Proof{}, "/")))
	signedOut := c.connectTrip(session, identity)
	signedOut.Session = ""
	c.finish("oidc_expired", signedOut)
	c.finish("", c.connectTrip(session, identity))
	if got := c.enter(account.Errand{}, person("1", "renamed@other.example")); got.User != ann.User || got.Role != account.Owner {
		t.Fatalf("under a new address, Ann is %+v", got)
	}
	c.finish("email_taken", c.trip(account.Errand{}, person("2", "ann@example.com")))
	c.finish("identity_taken", c.connectTrip(c.signUp(c.invite(operator, account.Viewer), "bo@example.com"), identity))

	// The same subject at another issuer is someone else.
	c = withProvider(c.team)
	c.finish("email_taken", c.trip(account.Errand{}, identity))
}

func TestAMailDomainLetsInOnlyVerifiedAddressesAndNobodyWhoWasRemoved(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	c.admitDomain("mail.example", account.Viewer)
	c.admitDomain(" @Mail.Example ", account.Editor)
	for _, claims := range []testprovider.Claims{
		{"sub": "1", "email": "ann@mail.example"}, {"sub": "1", "email": "ann@mail.example", "email_verified": "false"}, {"sub": "1"},
		person("1", "ann@sub.mail.example"), person("1", "ann@gmail.example"), person("1", "ann@ma\u0130l.example"), person("1", `"a@mail.example"@evil.example`),
	} {
		c.finish("not_admitted", c.trip(account.Errand{}, claims))
	}
	ann := c.enter(account.Errand{}, person("1", "Ann@Mail.example"))
	if ann.Role != account.Editor || ann.Admin || ann.Name != "ann" {
		t.Fatalf("Ann is %+v", ann)
	}
	c.expect("wrong_credentials", second(c.SignIn(ctx, "ann@mail.example", "", "", office)))
	c.expect("only_way_in", c.Disconnect(ctx, ann))
	c.expect("", c.RemoveMember(ctx, operator, ann.User))
	if again := c.enter(account.Errand{}, person("1", "ann@mail.example")); again.Role != account.NoRole {
		t.Fatalf("after her removal, Ann is %+v", again)
	}
	for _, domain := range []string{"", "example", "ann@example.com", "*.example.com", "https://example.com", "example.com."} {
		c.expect("invalid_mail_domain", second(c.AdmitMailDomain(ctx, operator, domain, 1, account.Viewer)))
	}
	c.expect("invalid_workspace_id", second(c.AdmitMailDomain(ctx, operator, "example.com", c.neighbour("bo@example.com").Workspace, account.Owner)))
}

func TestSomeoneWhoWasRemovedDoesNotComeBackUnderANewAccount(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	c.admitDomain("example.com", account.Editor)
	ann, bo := person("1", "ann@example.com"), person("2", "bo@example.com")
	c.expect("", c.SetAdmin(ctx, operator, c.member("admin@example.com", account.Owner).User, true))
	c.expect("", c.DeleteUser(ctx, operator, c.enter(account.Errand{}, ann).User))
	c.finish("not_admitted", c.trip(account.Errand{}, ann))

	// Bo's account has a private address, so his address at work is free for another.
	session := c.signUp(c.invite(operator, account.Viewer), "bo@home.example")
	c.finish("", c.connectTrip(session, bo))
	removed := c.actor(account.Credentials{Session: session})
	c.expect("", c.RemoveMember(ctx, operator, removed.User))
	c.expect("", c.Disconnect(ctx, removed))
	c.finish("not_admitted", c.trip(account.Errand{}, bo))

	invited := c.enter(account.Errand{Invitation: c.invite(operator, account.Viewer)}, ann)
	if invited.Role != account.Viewer {
		t.Fatalf("once she is invited, Ann is %+v", invited)
	}
	c.expect("", c.RemoveMember(ctx, operator, invited.User))
}

func TestAnInvitationIsAcceptedThroughTheProviderOnce(t *testing.T) {
	c := newCompany(t)
	c.admitDomain("example.com", account.Viewer)
	errand := account.Errand{Invitation: c.invite(operator, account.Owner)}
	c.finish("oidc_no_email", c.trip(errand, testprovider.Claims{"sub": "1"}))
	if ann := c.enter(errand, person("1", "ann@example.com")); ann.Role != account.Owner {
		t.Fatalf("Ann is %+v", ann)
	}
	c.finish("not_found", c.trip(errand, person("2", "bo@other.example")))

	// A member leaves an invitation open for whom it was meant.
	errand.Invitation = c.invite(operator, account.Editor)
	c.enter(errand, person("1", "ann@example.com"))
	if bo := c.enter(errand, testprovider.Claims{"sub": "2", "email": "bo@other.example"}); bo.Role != account.Editor {
		t.Fatalf("Bo is %+v", bo)
	}
}

func TestPasswordsGoOffWithoutLockingAnyoneOutForGood(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	session := c.signUp(c.invite(operator, account.Owner), "ann@example.com")
	bo := c.member("bo@example.com", account.Editor)
	c.expect("", c.SetAdmin(ctx, operator, c.actor(account.Credentials{Session: session}).User, true))
	ann := c.actor(account.Credentials{Session: session})
	c.expect("would_lock_out", c.SetPasswords(ctx, ann, false))
	c.expect("would_lock_out", c.SetPasswords(ctx, operator, false))
	c.finish("", c.connectTrip(session, person("1", "ann@example.com")))
	c.expect("", c.SetPasswords(ctx, ann, false))

	c.expect("only_way_in", c.Disconnect(ctx, ann))
	c.expect("passwords_off", second(c.ChangePassword(ctx, bo, password, "another password", office)))
	for _, email := range []string{"ann@example.com", "nobody@example.com"} {
		c.expect("passwords_off", second(c.SignIn(ctx, email, password, "", office)))
	}
	c.expect("passwords_off", second(c.SignUp(ctx, c.invite(operator, account.Viewer), account.SignUp{Email: "cy@example.com", Password: password})))

	// Bo never connected, and does so by a reset link.
	link, err := c.MakeResetLink(ctx, ann, bo.User)
	c.expect("", err)
	errand := account.Errand{Reset: path.Base(link.URL)}
	c.expect("passwords_off", c.RedeemReset(ctx, errand.Reset, password))
	if got := c.enter(errand, person("2", "bo@example.com")); got.User != bo.User {
		t.Fatalf("Bo is %+v", got)
	}
	c.finish("not_found", c.trip(errand, person("3", "cy@example.com")))

	fresh, err := c.ResetPassword(ctx, operator, "ann@example.com")
	c.expect("", err)
	c.expect("", second(c.SignIn(ctx, "ann@example.com", fresh, "", office)))
	c.expect("passwords_off", second(c.SignIn(ctx, "bo@example.com", password, "", office)))
	c.now = c.now.Add(24 * time.Hour)
	c.expect("passwords_off", second(c.SignIn(ctx, "ann@example.com", fresh, "", office)))
	c.Provider = nil
	c.expect("", second(c.SignIn(ctx, "ann@example.com", fresh, "", office)))
}

func TestTheProviderIsNoWayRoundTwoFactorCodes(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	c.admitDomain("example.com", account.Editor)
	identity := person("1", "ann@example.com")
	ann := c.enter(account.Errand{}, identity)
	c.now = c.now.Add(10 * time.Minute)
	c.expect("sign_in_again", second(c.BeginTwoFactor(ctx, ann, account.Proof{})))
	app := c.enrol(c.enter(account.Errand{}, identity), account.Proof{})

	arrival := c.finish("", c.trip(account.Errand{}, identity))
	if arrival.Session.Token != "" {
		t.Fatal("the provider alone opened a session")
	}
	c.expect("unauthenticated", second(c.Authenticate(ctx, account.Credentials{Session: arrival.CodeTicket})))
	c.expect("not_found", c.RedeemReset(ctx, arrival.CodeTicket, password))
	c.expect("code_required", second(c.FinishWithCode(ctx, arrival.CodeTicket, "")))
	c.expect("wrong_code", second(c.FinishWithCode(ctx, arrival.CodeTicket, "guess")))
	c.expect("", second(c.FinishWithCode(ctx, arrival.CodeTicket, app.next())))
	c.expect("oidc_expired", second(c.FinishWithCode(ctx, arrival.CodeTicket, app.next())))
}

func TestAResetDisconnectsAnIdentityThatMayBeAnIntruders(t *testing.T) {
	c := newCompany(t)
	for _, each := range []struct{ account, identity, after string }{
		{"ann@example.com", "ann@example.com", ""}, {"bo@example.com", "intruder@example.com", "not_admitted"},
	} {
		session, identity := c.signUp(c.invite(operator, account.Viewer), each.account), person(each.identity, each.identity)
		c.finish("", c.connectTrip(session, identity))
		c.expect("", c.RedeemReset(t.Context(), c.resetLink(c.actor(account.Credentials{Session: session})), "another password"))
		c.finish(each.after, c.trip(account.Errand{}, identity))
	}
}
