package harness

import (
	"crypto/rand"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The first owner's address, and every user's password.
const (
	OwnerEmail = "owner@example.com"
	Password   = "correct horse battery"
)

type secretURL struct {
	URL           string `json:"url"`
	InvitationURL string `json:"invitation_url"`
}

// Anonymous returns a client of the same process with no credentials.
func (c Client) Anonymous() Client { return Client{LinksURL: c.LinksURL, AdminURL: c.AdminURL} }

// With returns a client that also sends the headers.
func (c Client) With(headers ...string) Client {
	c.Headers = append(append([]string(nil), c.Headers...), headers...)
	return c
}

// Session returns a client that holds the session which a reply opened.
func (c Client) Session(t testing.TB, r Reply) Client {
	t.Helper()
	cookie, err := http.ParseSetCookie(r.Header.Get("Set-Cookie"))
	if err != nil {
		t.Fatalf("no session in the reply with status %d: %.500s", r.Status, r.Body)
	}
	return c.Anonymous().With("Cookie", cookie.Name+"="+cookie.Value)
}

// SetupToken returns the token of the set-up link that the process printed.
func (p *Process) SetupToken(t testing.TB) string {
	t.Helper()
	link := regexp.MustCompile(`/setup\?token=(\w+)`)
	Eventually(t, time.Minute, "set-up link printed", true, func() bool { return link.MatchString(p.Output()) })
	return link.FindStringSubmatch(p.Output())[1]
}

// SetUp signs up the first owner, who is also the admin.
func (p *Process) SetUp(t testing.TB) Client {
	t.Helper()
	return p.Session(t, p.Anonymous().Call(t, http.MethodPost, "/setup", Object{"token": p.SetupToken(t), "email": OwnerEmail, "password": Password}))
}

// Invite returns a new user with a role in c's workspace.
func (c Client) Invite(t testing.TB, role string) Client {
	t.Helper()
	return c.signUp(t, Decode[secretURL](t, c.Call(t, http.MethodPost, "/invitations", Object{"role": role}), http.StatusCreated).URL)
}

// NewWorkspace returns a new user who owns a new workspace and nothing else. c must hold the initial key.
func (c Client) NewWorkspace(t testing.TB, name string) Client {
	t.Helper()
	return c.signUp(t, Decode[secretURL](t, c.Call(t, http.MethodPost, "/workspaces", Object{"name": name}), http.StatusCreated).InvitationURL)
}

func (c Client) signUp(t testing.TB, invitation string) Client {
	t.Helper()
	form := Object{"token": path.Base(invitation), "email": strings.ToLower(rand.Text()) + "@example.com", "password": Password}
	return c.Session(t, c.Anonymous().Call(t, http.MethodPost, "/invitation/sign-up", form))
}

// NewKey returns a client with a new key of c's workspace.
func (c Client) NewKey(t testing.TB, readOnly bool) Client {
	t.Helper()
	holder := c.Anonymous()
	holder.Key = Decode[struct{ Key string }](t, c.Call(t, http.MethodPost, "/keys", Object{"name": "Test", "read_only": readOnly}), http.StatusCreated).Key
	return holder
}

// Share returns the reader of a new report, whose fields are link_id or tag.
func (c Client) Share(t testing.TB, fields Object) Client {
	t.Helper()
	report := Decode[secretURL](t, c.Call(t, http.MethodPost, "/reports", fields), http.StatusCreated)
	return c.Anonymous().With("X-Report-Token", path.Base(report.URL))
}
