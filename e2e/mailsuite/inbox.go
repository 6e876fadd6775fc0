// Package mailsuite holds the tests of mail and of scheduled and shared reports, which both sizes must pass.
package mailsuite

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

type object = harness.Object

const patience = 2 * time.Minute

// Inbox is a real Mailpit that asks for a password.
type Inbox struct {
	*services.Server
	api string
}

// NewInbox starts one that ends with the test.
func NewInbox(t *testing.T) *Inbox { return NewSecureInbox(t, "", "") }

// NewSecureInbox starts one that demands STARTTLS, if it is given a certificate.
func NewSecureInbox(t *testing.T, certFile, keyFile string) *Inbox {
	server, api, err := services.Mailpit(t.TempDir(), services.Options{Password: "mail/secret#1", CertFile: certFile, KeyFile: keyFile})
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, server.Kill()) })
	harness.Must(t, server.Start())
	return &Inbox{server, api}
}

// Env sends a process's mail to the inbox.
func (in *Inbox) Env() []string {
	return []string{"HOPTRAIL_SMTP=" + in.Setting, "HOPTRAIL_MAIL_FROM=Links <links@example.com>"}
}

type letter struct {
	ID, Subject, Text, HTML string
	Headers                 map[string][]string
}

func read[T any](t *testing.T, in *Inbox, path string) T {
	t.Helper()
	reply, err := harness.Client{}.Do(t.Context(), "GET", in.api+path, nil)
	harness.Must(t, err)
	return harness.Decode[T](t, reply, 200)
}

// Expect waits until a mailbox has exactly so many letters.
func (in *Inbox) Expect(t *testing.T, address string, count int) {
	t.Helper()
	in.await(t, address, count)
}

// await returns a mailbox's letters, oldest first, once it has exactly so many.
func (in *Inbox) await(t *testing.T, address string, count int) (letters []letter) {
	t.Helper()
	harness.Eventually(t, patience, "letters to "+address, count, func() int {
		letters = read[struct{ Messages []letter }](t, in, "/search?query="+url.QueryEscape("to:"+address)).Messages
		return len(letters)
	})
	for i, l := range letters {
		letters[i] = read[letter](t, in, "/message/"+l.ID)
		letters[i].Text = strings.ReplaceAll(letters[i].Text, "\r\n", "\n")
		letters[i].Headers = read[map[string][]string](t, in, "/message/"+l.ID+"/headers")
	}
	slices.Reverse(letters)
	return letters
}

// token returns the last part of the letter's link to a page, which its HTML must have too.
func (l letter) token(t *testing.T, page string) string {
	t.Helper()
	found := regexp.MustCompile(`http\S+/` + page + `/(\w+)`).FindStringSubmatch(l.Text)
	if found == nil || !strings.Contains(l.HTML, `href="`+found[0]+`"`) {
		t.Fatalf("no link to %s in %s", page, l.Text)
	}
	return found[1]
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func made(t *testing.T, c harness.Client, path string, fields object) string {
	t.Helper()
	return harness.Decode[struct{ ID string }](t, c.Call(t, "POST", path, fields), 201).ID
}

func refused(t *testing.T, r harness.Reply, status int, code string) {
	t.Helper()
	harness.Equal(t, "the refusal", harness.Decode[harness.Problem](t, r, status).Code, code)
}
