//go:build cluster

package cluster_test

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
	"github.com/hoptrail/hoptrail/e2e/mailsuite"
)

// This one is here because it needs a server, which the quick tests do without.
func TestMailIsReadBackFromMailpitOnOneMachine(t *testing.T) {
	t.Parallel()
	inbox, p := mailsuite.NewInbox(t), harness.Prepare(t, "serve", "--log-level=debug")
	p.Env = slices.Concat(p.Env, hooksuite.Env, inbox.Env())
	harness.Must(t, p.Start())
	links, err := sql.Open("sqlite3", filepath.Join(p.Data, "links.sqlite"))
	harness.Must(t, err)
	defer links.Close()
	mailsuite.Suite{Admin: p.Client, Inbox: inbox, Links: links}.Run(t)

	harness.Must(t, inbox.Kill())
	p.Call(t, "POST", "/admin/mail/test", harness.Object{"email": "test@example.com"}).Expect(t, 409)
	p.Call(t, "POST", "/invitations", harness.Object{"role": "viewer", "email": "patient@example.com"}).Expect(t, 201)
	newest := func() string {
		l := harness.Get[struct {
			Letters []struct{ State, Error string }
		}](t, p.Client, "/admin/mail").Letters[0]
		return l.State + l.Error[strings.LastIndex(l.Error, ":")+1:]
	}
	harness.Eventually(t, time.Minute, "while the server is down", "pending connection refused", newest)
	harness.Equal(t, "the log has the password", strings.Contains(p.Output(), "secret"), false)
	p.Kill()
	harness.Must(t, inbox.Start())
	harness.Must(t, p.Start())
	harness.Eventually(t, time.Minute, "once both are back", "delivered", newest)
}

func TestMailIsReadBackFromMailpitInACluster(t *testing.T) {
	t.Parallel()
	inbox, s := mailsuite.NewInbox(t), cluster.Fresh(t)
	s.More = slices.Concat(s.More, hooksuite.Env, inbox.Env())
	c := s.StartAll(t)
	s.Start(t, "api")
	links, err := s.OpenMySQL()
	harness.Must(t, err)
	defer links.Close()
	links.SetMaxOpenConns(1)
	_, err = links.Exec("USE " + s.Name)
	harness.Must(t, err)
	mailsuite.Suite{Admin: c.Client, Inbox: inbox, Links: links}.Run(t)
	mailsuite.SharedReports(t, c.Client)
}

func TestMailGoesOverSTARTTLSOnlyToAServerWhoseCertificateIsTrusted(t *testing.T) {
	t.Parallel()
	certFile, keyFile := loopbackCertificate(t)
	inbox := mailsuite.NewSecureInbox(t, certFile, keyFile)
	send := func(to string, status int, said string, env ...string) {
		t.Helper()
		p := harness.Prepare(t, "serve")
		p.Env = slices.Concat(p.Env, inbox.Env(), env)
		harness.Must(t, p.Start())
		defer p.Kill()
		reply := p.Call(t, "POST", "/admin/mail/test", harness.Object{"email": to}).Expect(t, status)
		if !strings.Contains(string(reply.Body), said) {
			t.Errorf("%q is not in %s", said, reply.Body)
		}
	}
	send("refused@example.com", 409, "unknown authority")
	send("refused@example.com", 409, "STARTTLS", "HOPTRAIL_SMTP=smtp://"+inbox.Address)
	send("ada@example.com", 204, "", "SSL_CERT_FILE="+certFile)
	inbox.Expect(t, "ada@example.com", 1)
	inbox.Expect(t, "refused@example.com", 0)
}
