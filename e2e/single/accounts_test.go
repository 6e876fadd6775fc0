package single

import (
	"bytes"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type signedInUser struct {
	User struct {
		ID, Name string
		Admin    bool
	}
	Workspaces []struct{ ID, Name, Role string }
}

func signIn(t *testing.T, c harness.Client, email, password string) harness.Reply {
	t.Helper()
	return c.Anonymous().Call(t, "POST", "/session", harness.Object{"email": email, "password": password})
}

func refusalCode(t *testing.T, r harness.Reply, status int) string {
	t.Helper()
	return harness.Decode[harness.Problem](t, r, status).Code
}

func TestTheSetUpLinkIsPrintedAtEveryStartUntilItIsUsed(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	restart := func(banners int) int {
		harness.Must(t, p.Stop())
		harness.Must(t, p.Start())
		harness.Eventually(t, time.Minute, "start-up messages", banners, func() int { return strings.Count(p.Output(), "Dashboard:") })
		return strings.Count(p.Output(), p.AdminURL+"/setup?token=")
	}
	token := p.SetupToken(t)
	harness.Equal(t, "links after two starts", restart(2), 2)
	harness.Equal(t, "set-up needed", harness.Get[harness.Object](t, p.Anonymous(), "/instance")["setup_needed"], true)

	form := harness.Object{"token": "guess", "email": "ann@example.com", "password": harness.Password, "workspace": "Acme 市场部"}
	p.Anonymous().Call(t, "POST", "/setup", form).Expect(t, 403)
	form["token"] = token
	ann := p.Session(t, p.Anonymous().Call(t, "POST", "/setup", form).Expect(t, 201))
	harness.Equal(t, "second use", refusalCode(t, p.Anonymous().Call(t, "POST", "/setup", form), 409), "already_set_up")

	harness.Equal(t, "links after three starts", restart(3), 2)
	me := harness.Get[signedInUser](t, ann, "/me")
	harness.Equal(t, "owner", []any{me.User.Name, me.User.Admin, me.Workspaces[0].Name, me.Workspaces[0].Role}, []any{"ann", true, "Acme 市场部", "owner"})
}

func TestASessionIsGuardedAgainstOtherSitesAndGuesses(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--admin-url=https://admin.example.com")
	p.SetUp(t)
	reply := signIn(t, p.Client, harness.OwnerEmail, harness.Password).Expect(t, 200)
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	harness.Must(t, err)
	harness.Equal(t, "cookie", []any{cookie.HttpOnly, cookie.Secure, cookie.SameSite}, []any{true, true, http.SameSiteLaxMode})

	owner, rename := p.Session(t, reply), harness.Object{"name": "Renamed"}
	for _, foreign := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"}} {
		harness.Equal(t, foreign[1], refusalCode(t, owner.With(foreign...).Call(t, "PATCH", "/workspace", rename), 403), "cross_site")
	}
	owner.With("Sec-Fetch-Site", "same-origin").Call(t, "PATCH", "/workspace", rename).Expect(t, 200)

	unknown := signIn(t, p.Client, "nobody@example.com", "guess").Expect(t, 401)
	for range 10 {
		harness.Equal(t, "a wrong password's answer", string(signIn(t, p.Client, harness.OwnerEmail, "guess").Body), string(unknown.Body))
	}
	if signIn(t, p.Client, harness.OwnerEmail, "guess").Expect(t, 429).Header.Get("Retry-After") == "" {
		t.Fatal("no Retry-After")
	}

	owner.Call(t, "DELETE", "/session", nil).Expect(t, 204)
	owner.Call(t, "GET", "/me", nil).Expect(t, 401)
}

func TestAPasswordIsChangedOrResetWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	laptop := p.SetUp(t)
	phone := p.Session(t, signIn(t, p.Client, harness.OwnerEmail, harness.Password))
	laptop = p.Session(t, laptop.Call(t, "PUT", "/me/password", harness.Object{"current_password": harness.Password, "password": "a new password"}))
	laptop.Call(t, "GET", "/me", nil).Expect(t, 200)
	phone.Call(t, "GET", "/me", nil).Expect(t, 401)

	harness.Fails(t, `no user has the address "nobody@example.com"`, nil, "reset-password", "--data", p.Data, "nobody@example.com")
	output, ok := harness.Finish(t, nil, "reset-password", "--data", p.Data, strings.ToUpper(harness.OwnerEmail))
	if !ok {
		t.Fatal(output)
	}
	laptop.Call(t, "GET", "/me", nil).Expect(t, 401)
	signIn(t, p.Client, harness.OwnerEmail, "a new password").Expect(t, 401)
	signIn(t, p.Client, harness.OwnerEmail, regexp.MustCompile(`password: (\S+)`).FindStringSubmatch(output)[1]).Expect(t, 200)
}

func TestAMemberHasTheRoleOfTheWorkspaceTheyWorkIn(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	owner, agency := p.SetUp(t), p.NewWorkspace(t, "Agency")
	invitation := harness.Decode[struct{ URL string }](t, owner.Call(t, "POST", "/invitations", harness.Object{"role": "viewer"}), 201)
	me := harness.Decode[signedInUser](t, agency.Call(t, "POST", "/invitation/join", harness.Object{"token": path.Base(invitation.URL)}), 200)
	atClient, atHome := agency.With("X-Workspace", me.Workspaces[0].ID), agency.With("X-Workspace", me.Workspaces[1].ID)
	link, member := harness.Object{"url": "https://example.com/"}, "/members/"+me.User.ID

	atHome.Create(t, link)
	atClient.Call(t, "POST", "/links", link).Expect(t, 403)
	owner.Call(t, "PATCH", member, harness.Object{"role": "editor"}).Expect(t, 204)
	atClient.Create(t, link)
	atClient.Call(t, "PATCH", member, harness.Object{"role": "owner"}).Expect(t, 403)
	owner.Call(t, "DELETE", member, nil).Expect(t, 204)
	atClient.Call(t, "GET", "/links", nil).Expect(t, 403)
	harness.Equal(t, "leaving", refusalCode(t, agency.Call(t, "DELETE", "/me/workspaces/"+me.Workspaces[1].ID, nil), 409), "last_owner")
}

func TestAKeyIsShownOnceLimitedAndRevocable(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	type key struct {
		ID, Key    string
		LastUsedAt *time.Time `json:"last_used_at"`
	}
	made := harness.Decode[key](t, p.Call(t, "POST", "/keys", harness.Object{"name": "CRM", "rate_limit": 1}), 201)
	crm := p.Anonymous()
	crm.Key = made.Key
	crm.Call(t, "GET", "/workspace", nil).Expect(t, 200)
	if wait, err := time.ParseDuration(crm.Call(t, "GET", "/workspace", nil).Expect(t, 429).Header.Get("Retry-After") + "s"); err != nil || wait > time.Minute {
		t.Fatalf("Retry-After is %v (%v)", wait, err)
	}
	listed := harness.Get[harness.List[key]](t, p.Client, "/keys").Items[0]
	if made.LastUsedAt != nil || listed.LastUsedAt == nil || listed.ID != made.ID || listed.Key != "" {
		t.Fatalf("made %+v, listed %+v", made, listed)
	}
	p.Call(t, "PATCH", "/keys/"+made.ID, harness.Object{"rate_limit": 100}).Expect(t, 200)
	crm.Call(t, "GET", "/workspace", nil).Expect(t, 200)
	p.Call(t, "DELETE", "/keys/"+made.ID, nil).Expect(t, 204)
	crm.Call(t, "GET", "/workspace", nil).Expect(t, 401)
}

func TestNoSecretIsLoggedOrStoredAsItIs(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--log-level=debug")
	owner := p.SetUp(t)
	key := owner.NewKey(t, false)
	key.Call(t, "GET", "/workspace", nil).Expect(t, 200)
	invitation := harness.Decode[struct{ URL string }](t, owner.Call(t, "POST", "/invitations", harness.Object{"role": "viewer"}), 201)
	_, session, _ := strings.Cut(owner.Headers[1], "=")
	harness.Must(t, p.Stop())

	stored, err := os.ReadFile(filepath.Join(p.Data, "links.sqlite"))
	harness.Must(t, err)
	harness.Equal(t, "the file holds the user", bytes.Contains(stored, []byte(harness.OwnerEmail)), true)
	for _, secret := range []string{harness.Key, harness.Password, key.Key, session, path.Base(invitation.URL)} {
		if bytes.Contains(stored, []byte(secret)) || strings.Contains(p.Output(), secret) {
			t.Errorf("%s is stored or logged", secret)
		}
	}
}

func TestAShortInitialKeyWorksWithAWarningAndALaterOneIsIgnored(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--initial-api-key=abc")
	p.Key = "abc"
	p.Call(t, "GET", "/admin/users", nil).Expect(t, 200)
	harness.Must(t, p.Stop())
	p.Args = []string{"serve", "--initial-api-key=later"}
	harness.Must(t, p.Start())
	p.Call(t, "GET", "/admin/users", nil).Expect(t, 200)
	p.Key = "later"
	p.Call(t, "GET", "/admin/users", nil).Expect(t, 401)
	for _, warning := range []string{"short enough to be guessed", "not the first start"} {
		harness.Equal(t, warning, strings.Count(p.Output(), warning), 1)
	}
}

func TestTheInstanceSaysWhenItIsLocalOrIgnoresAProxy(t *testing.T) {
	t.Parallel()
	hints := func(c harness.Client) []any {
		instance := harness.Get[harness.Object](t, c, "/instance")
		return []any{instance["loopback"], instance["forwarding_ignored"]}
	}
	trusting := harness.Serve(t).Anonymous()
	harness.Equal(t, "behind a trusted proxy", hints(trusting.With("X-Forwarded-For", "192.0.2.1")), []any{true, false})
	wary := harness.Serve(t, "--trusted-proxies=10.0.0.0/8", "--base-url=https://go.example.com").Anonymous()
	harness.Equal(t, "with no proxy", hints(wary), []any{false, false})
	harness.Equal(t, "behind another proxy", hints(wary.With("X-Forwarded-For", "192.0.2.1")), []any{false, true})
}
