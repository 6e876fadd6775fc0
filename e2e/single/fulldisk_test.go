package single

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/signinsuite"
	"github.com/hoptrail/hoptrail/internal/oidc/testprovider"
)

type pipelineHealth struct {
	Dropped int64
	Stages  []struct{ Trouble string }
}

func TestTheClickStoreRecoversByItselfAfterAFullDisk(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	disk := harness.SmallDisk(t, p, 200<<20)
	harness.Must(t, p.Start())
	p.Create(t, harness.Object{"slug": "a", "url": "https://example.com/a"})
	// There is room for DuckDB's log, and then none for the checkpoint that follows it.
	harness.Must(t, disk.Fill(32<<20))
	sent := int64(0)
	for ; sent < 60_000 && (sent%500 != 0 || !strings.Contains(p.Output(), "waiting for the stores")); sent++ {
		query := ""
		for _, name := range []string{"source", "medium", "campaign", "term", "content"} {
			query += fmt.Sprintf("&utm_%s=%s", name, rand.Text()+rand.Text()+rand.Text()+rand.Text())
		}
		harness.Equal(t, "a visit", p.Visit(t, "/a?"+query[1:]).Status, http.StatusFound)
	}
	if !strings.Contains(p.Output(), "waiting for the stores") {
		t.Fatal("the disk never filled")
	}
	harness.Must(t, disk.Free())
	harness.Eventually(t, time.Minute, "stored and dropped clicks", sent, func() int64 {
		reply := p.Call(t, http.MethodGet, "/stats/summary", nil)
		if reply.Status == http.StatusServiceUnavailable {
			return 0
		}
		return harness.Decode[harness.Summary](t, reply, http.StatusOK).Clicks + harness.Get[pipelineHealth](t, p.Client, "/admin/pipeline").Dropped
	})
	awaitReadiness(t, p, "ready")
}

func TestAServerStartsOnAFullDiskAndSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	disk := harness.SmallDisk(t, p, 32<<20)
	harness.Must(t, p.Start())
	p.Create(t, harness.Object{"slug": "a", "url": "https://example.com/a"})
	harness.Must(t, p.Stop())
	harness.Must(t, disk.Fill(0))
	harness.Must(t, p.Start())
	harness.Must(t, disk.Fill(0))

	harness.Equal(t, "a visit", p.Visit(t, "/a").Status, http.StatusFound)
	awaitReadiness(t, p, "the spool is dropping clicks")
	health := harness.Get[pipelineHealth](t, p.Client, "/admin/pipeline")
	harness.Equal(t, "the stage's trouble", health.Stages[0].Trouble, "dropping")
	troubled, err := p.ReadMetric(t.Context(), `hoptrail_pipeline_troubled_stages{trouble="dropping"}`)
	harness.Must(t, err)
	harness.Equal(t, "troubled stages", troubled, 1)
	link := harness.Object{"url": "https://example.com/b"}
	harness.Equal(t, "the problem", harness.Decode[harness.Problem](t, p.Call(t, http.MethodPost, "/links", link), http.StatusServiceUnavailable).Code, "disk_full")

	harness.Must(t, disk.Free())
	p.Create(t, link)
}

func TestOnAFullDiskPeopleSignInAndReadAndEveryChangeGets503(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	disk := harness.SmallDisk(t, p, 32<<20)
	p.Env = append(p.Env, "TMPDIR="+p.Data)
	harness.Must(t, p.Start())
	earlier := p.SetUp(t)
	l := p.Create(t, harness.Object{"slug": "a", "url": "https://example.com/a"})
	unusedKey, report := p.NewKey(t, true), p.Share(t, harness.Object{"link_id": l.ID})
	p.Visit(t, "/a")
	awaitTotal(t, p, l, 1)
	harness.Must(t, p.Stop())
	harness.Must(t, disk.Fill(0))
	startUnready(t, p)
	harness.Must(t, disk.Fill(0))

	signIn := func() harness.Client {
		return p.Session(t, p.Anonymous().Call(t, http.MethodPost, "/session", harness.Object{"email": harness.OwnerEmail, "password": harness.Password}))
	}
	owner := signIn()
	for _, reader := range []harness.Client{earlier, owner, unusedKey, report} {
		harness.Equal(t, "the summary", harness.Get[harness.Summary](t, reader, "/stats/summary"), harness.Summary{Clicks: 1, Visitors: 1})
	}
	for _, route := range []string{
		"/links", "/links?search=example", "/keys", "/admin/pipeline", "/admin/backup", "/stats/breakdown?by=link", "/stats/clicks",
		"/stats/export?format=csv", "/stats/export?format=xlsx", "/exports/links", "/exports/links?format=xlsx", "/exports/clicks", "/exports/clicks?format=xlsx",
	} {
		if reply := owner.Call(t, http.MethodGet, route, nil); reply.Status != http.StatusOK {
			t.Errorf("%s: %d %.300s", route, reply.Status, reply.Body)
		}
	}
	url := harness.Object{"url": "https://example.com/b"}
	for request, body := range map[string]any{
		"POST /links": url, "PATCH /links/" + l.ID: url, "DELETE /links/" + l.ID: nil, "DELETE /links/" + l.ID + "?purge=true": nil,
		"POST /links/batch": harness.Object{"links": []any{url}}, "POST /links/bulk": harness.Object{"ids": []string{l.ID}, "action": "delete"},
		"POST /keys": harness.Object{"name": "New"}, "POST /domains": harness.Object{"host": "go.example.org"},
		"POST /invitations": harness.Object{"role": "viewer"}, "PATCH /workspace": harness.Object{"name": "Renamed"},
		"POST /reports": harness.Object{"link_id": l.ID}, "POST /imports/links": url,
	} {
		method, route, _ := strings.Cut(request, " ")
		if reply := owner.Call(t, method, route, body); reply.Status != http.StatusServiceUnavailable || !strings.Contains(string(reply.Body), "disk_full") {
			t.Errorf("%s: %d %.300s", request, reply.Status, reply.Body)
		}
	}

	// A session that could not be saved ends as any other does.
	leaver := signIn()
	leaver.Call(t, http.MethodDelete, "/session", nil).Expect(t, http.StatusNoContent)
	leaver.Call(t, http.MethodGet, "/links", nil).Expect(t, http.StatusUnauthorized)
	harness.Must(t, disk.Free())
	owner.Create(t, url)
	earlier.Call(t, http.MethodPut, "/me/password", harness.Object{"current_password": harness.Password, "password": "another " + harness.Password}).Expect(t, http.StatusOK)
	owner.Call(t, http.MethodGet, "/links", nil).Expect(t, http.StatusUnauthorized)
}

func TestOnAFullDiskASignInThatMustBeSavedSaysWhyItFails(t *testing.T) {
	t.Parallel()
	provider := testprovider.Start(t)
	p := harness.Prepare(t, "serve", signinsuite.Flags(provider)...)
	disk := harness.SmallDisk(t, p, 32<<20)
	harness.Must(t, p.Start())
	_, recovery := signinsuite.Enrol(t, p.SetUp(t), harness.Object{"password": harness.Password})
	browser, callback := signinsuite.Install{First: p, Second: p, Provider: provider}.Return(t)
	harness.Must(t, p.Stop())
	harness.Must(t, disk.Fill(0))
	startUnready(t, p)
	harness.Must(t, disk.Fill(0))

	withCode := harness.Object{"email": harness.OwnerEmail, "password": harness.Password, "code": recovery[0]}
	for route, body := range map[string]harness.Object{"/session": withCode, "/oidc/start": {}} {
		harness.Equal(t, route, harness.Decode[harness.Problem](t, p.Anonymous().Call(t, http.MethodPost, route, body), http.StatusServiceUnavailable).Code, "disk_full")
	}
	harness.Equal(t, "the return from the provider", browser.Call(t, http.MethodGet, callback, nil).Header.Get("Location"), "/single-sign-on?next=%2F&problem=disk_full")
	harness.Must(t, disk.Free())
	p.Anonymous().Call(t, http.MethodPost, "/session", withCode).Expect(t, http.StatusOK)
}
