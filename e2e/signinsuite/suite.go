// Package signinsuite holds the checks of sign-in that must pass in both sizes.
package signinsuite

import (
	"net/http"
	"net/url"
	"path"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/oidc/testprovider"
)

// Flags make a process sign in through the provider.
func Flags(provider *testprovider.Server) []string {
	return []string{"--oidc-issuer=" + provider.URL, "--oidc-client-id=" + testprovider.ClientID}
}

// Install is two API processes on the same stores, or one process twice.
type Install struct {
	First, Second *harness.Process
	Provider      *testprovider.Server
}

type (
	address struct{ URL string }
	me      struct{ User struct{ ID, Email string } }
	problem struct{ Code string }
)

// Ann is what a user who came through the provider holds.
type Ann struct {
	Session                  harness.Client
	UsedCode, Recovery, Link string
}

// Return starts a sign-in as Ann in one process, and returns her browser and its way back to the other.
func (in Install) Return(t *testing.T) (browser harness.Client, callback string) {
	t.Helper()
	start := in.First.Anonymous().Call(t, "POST", "/oidc/start", harness.Object{"next": "/links"})
	state, code := in.Provider.Approve(t, harness.Decode[address](t, start, 200).URL, testprovider.Person("1", "ann@example.com"))
	return in.Second.Session(t, start), "/oidc/callback?" + url.Values{"state": {state}, "code": {code}}.Encode()
}

// race sends one request to both processes at once, several times, and counts the statuses.
func (in Install) race(t *testing.T, method, route string, body harness.Object) map[int]int {
	var (
		mu       sync.Mutex
		all      sync.WaitGroup
		statuses = map[int]int{}
	)
	for _, p := range []*harness.Process{in.First, in.Second, in.First, in.Second} {
		all.Go(func() {
			reply, err := p.Anonymous().Send(t.Context(), method, route, body)
			if err != nil {
				t.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			statuses[reply.Status]++
		})
	}
	all.Wait()
	return statuses
}

// Enrol turns two-factor codes on, and returns a code that is still good and the recovery codes.
func Enrol(t *testing.T, c harness.Client, proof harness.Object) (nextCode string, recovery []string) {
	t.Helper()
	key, err := otp.NewKeyFromURL(harness.Decode[struct{ URI string }](t, c.Call(t, "POST", "/me/totp", proof), 200).URI)
	harness.Must(t, err)
	code := func(ahead time.Duration) string {
		code, err := totp.GenerateCode(key.Secret(), time.Now().Add(ahead))
		harness.Must(t, err)
		return code
	}
	codes := harness.Decode[map[string][]string](t, c.Call(t, "PUT", "/me/totp", harness.Object{"code": code(0)}), 200)
	return code(30 * time.Second), codes["recovery_codes"]
}

func (in Install) resetLink(t *testing.T, user harness.Client) string {
	t.Helper()
	route := "/admin/users/" + harness.Get[me](t, user, "/me").User.ID + "/reset-link"
	return path.Base(harness.Decode[address](t, in.First.Call(t, "POST", route, nil), 201).URL)
}

// Run checks that each secret is good once in the whole install, whose provider was down when it started.
func (in Install) Run(t *testing.T) Ann {
	owner := in.First.SetUp(t)
	harness.Equal(t, "with the provider down", harness.Decode[problem](t, in.First.Anonymous().Call(t, "POST", "/oidc/start", harness.Object{}), 503).Code, "oidc_unavailable")
	in.Provider.Down.Store(false)
	for _, role := range []string{"viewer", "editor"} {
		owner.Call(t, "POST", "/admin/mail-domains", harness.Object{"mail_domain": "example.com", "workspace_id": "1", "role": role}).Expect(t, 200)
	}

	browser, callback := in.Return(t)
	const stale = "/single-sign-on?next=%2F&problem=oidc_expired"
	harness.Equal(t, "a wrong state", browser.Call(t, "GET", callback+"x", nil).Header.Get("Location"), stale)
	arrival := browser.Call(t, "GET", callback, nil).Expect(t, http.StatusSeeOther)
	harness.Equal(t, "the page after signing in", arrival.Header.Get("Location"), "/links")
	harness.Equal(t, "a reused code", browser.Call(t, "GET", callback, nil).Header.Get("Location"), stale)
	ann := in.First.Session(t, arrival)
	ann.Create(t, harness.Object{"url": "https://example.com/"})

	code, recovery := Enrol(t, owner, harness.Object{"password": harness.Password})
	owner.Call(t, "PATCH", "/workspace", harness.Object{"require_two_factor": true}).Expect(t, 200)
	harness.Equal(t, "an older session", harness.Decode[problem](t, ann.Call(t, "GET", "/links", nil), 403).Code, "two_factor_required")
	for _, code := range []string{code, recovery[0]} {
		statuses := in.race(t, "POST", "/session", harness.Object{"email": harness.OwnerEmail, "password": harness.Password, "code": code})
		harness.Equal(t, "sign-ins with one code", statuses, map[int]int{200: 1, 401: 3})
	}
	sessions := harness.Get[harness.List[struct{ IP string }]](t, owner, "/me/sessions").Items
	harness.Equal(t, "the owner's sign-ins", []any{len(sessions), sessions[0].IP}, []any{3, "127.0.0.1"})
	statuses := in.race(t, "PUT", "/password-reset", harness.Object{"token": in.resetLink(t, owner), "password": "another password"})
	harness.Equal(t, "resets with one link", statuses, map[int]int{204: 1, 404: 3})
	owner.Call(t, "GET", "/me", nil).Expect(t, 401)
	in.expireKey(t)

	_, recovery = Enrol(t, ann, harness.Object{})
	in.SignInWithCode(t, recovery[0]).Expect(t, 200)
	in.First.Call(t, "PATCH", "/admin/users/"+harness.Get[me](t, ann, "/me").User.ID, harness.Object{"admin": true}).Expect(t, 204)
	ann.Call(t, "PATCH", "/admin/sign-in", harness.Object{"passwords": false}).Expect(t, 200)
	in.Second.Anonymous().Call(t, "POST", "/session", harness.Object{"email": harness.OwnerEmail, "password": "another password"}).Expect(t, 403)
	return Ann{Session: ann, UsedCode: recovery[0], Recovery: recovery[1], Link: in.resetLink(t, ann)}
}

// SignInWithCode takes Ann through the provider, and then gives a two-factor code.
func (in Install) SignInWithCode(t *testing.T, code string) harness.Reply {
	t.Helper()
	browser, callback := in.Return(t)
	halfway := in.First.Session(t, browser.Call(t, "GET", callback, nil))
	halfway.Call(t, "GET", "/me", nil).Expect(t, 401)
	return halfway.Call(t, "POST", "/oidc/code", harness.Object{"code": code})
}

func (in Install) expireKey(t *testing.T) {
	made := harness.Decode[struct{ ID, Key string }](t, in.First.Call(t, "POST", "/keys", harness.Object{"name": "Agency", "expires_at": time.Now().Add(time.Hour)}), 201)
	holder := in.Second.Anonymous()
	holder.Key = made.Key
	statuses := func() (all []int) {
		for _, route := range []string{"/api/v1/links", "/v4/user", "/yourls-api.php?action=db-stats&format=json&signature=" + made.Key} {
			reply, err := holder.Do(t.Context(), "GET", holder.AdminURL+route, nil, "Authorization", "Bearer "+made.Key)
			harness.Must(t, err)
			all = append(all, reply.Status)
		}
		return all
	}
	harness.Equal(t, "a key before its expiry", statuses(), []int{200, 200, 200})
	// On a slow machine the time may have passed by the time that the request arrives, which is refused.
	harness.Eventually(t, time.Minute, "bringing the expiry forward", 200, func() int {
		return in.First.Call(t, "PATCH", "/keys/"+made.ID, harness.Object{"expires_at": time.Now().Add(200 * time.Millisecond)}).Status
	})
	harness.Eventually(t, time.Minute, "an expired key, here and in the APIs of Bitly and YOURLS", []int{401, 403, 403}, statuses)
}
