package single

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// stoppedWithClicks returns a stopped server whose link /a has a total of 3.
func stoppedWithClicks(t *testing.T) (*harness.Process, harness.Link) {
	t.Helper()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "a", "url": "https://example.com/a"})
	for range 3 {
		p.Visit(t, "/a")
	}
	awaitTotal(t, p, l, 3)
	harness.Must(t, p.Stop())
	return p, l
}

func awaitTotal(t *testing.T, p *harness.Process, l harness.Link, want int64) {
	t.Helper()
	harness.Eventually(t, time.Minute, "the link's total", want, func() int64 { return harness.Get[harness.Link](t, p.Client, "/links/"+l.ID).Clicks })
}

func awaitReadiness(t *testing.T, p *harness.Process, want string) {
	t.Helper()
	harness.Eventually(t, 2*time.Minute, "readiness", want, func() string {
		reply, _ := p.Do(t.Context(), http.MethodGet, p.AdminURL+"/readyz", nil) // It may not be listening yet.
		return strings.TrimSpace(string(reply.Body))
	})
}

// launchWithoutClickStore checks that one visit to /a is redirected while the statistics are refused for a cause.
func launchWithoutClickStore(t *testing.T, p *harness.Process, cause string) {
	t.Helper()
	before := len(p.Output())
	harness.Must(t, p.Launch())
	harness.Eventually(t, time.Minute, "the start", true, func() bool { return strings.Contains(p.Output()[before:], "Hoptrail is running") })
	awaitReadiness(t, p, "waiting for the click store")
	harness.Equal(t, "a visit", p.Visit(t, "/a").Status, http.StatusFound)
	problem := harness.Decode[harness.Problem](t, p.Call(t, http.MethodGet, "/stats/summary", nil), http.StatusServiceUnavailable)
	harness.Equal(t, "the problem", problem.Code, "click_store_unavailable")
	if !strings.Contains(p.Output()[before:], cause) {
		t.Fatalf("the log does not say %q", cause)
	}
}

func TestLinksWorkWithoutTheirClickStoreAndNoClickIsLostWhenItReturns(t *testing.T) {
	t.Parallel()
	other, _ := stoppedWithClicks(t)
	p, l := stoppedWithClicks(t)
	file, kept := filepath.Join(p.Data, "clicks.duckdb"), filepath.Join(t.TempDir(), "kept")
	harness.Must(t, os.Rename(file, kept))
	launchWithoutClickStore(t, p, "click store is missing")
	p.Kill()
	if _, err := os.Stat(file); err == nil {
		t.Fatal("an empty click store was made")
	}
	harness.Must(t, os.WriteFile(file, []byte(strings.Repeat("damage", 10_000)), 0o600))
	launchWithoutClickStore(t, p, "restore a backup")
	p.Kill()
	harness.Must(t, os.Rename(filepath.Join(other.Data, "clicks.duckdb"), file))
	launchWithoutClickStore(t, p, "belongs to another install")

	harness.Must(t, os.Rename(kept, file))
	awaitReadiness(t, p, "ready")
	p.AwaitSummary(t, "", harness.Summary{Clicks: 6, Visitors: 1})
	awaitTotal(t, p, l, 6)
}

func TestLinksWorkWithADamagedLogOfClicks(t *testing.T) {
	t.Parallel()
	p, _ := stoppedWithClicks(t)
	harness.Must(t, p.Start())
	p.Visit(t, "/a")
	p.AwaitSummary(t, "", harness.Summary{Clicks: 4, Visitors: 1})
	p.Kill()
	file := filepath.Join(p.Data, "clicks.duckdb.wal")
	log, err := os.ReadFile(file)
	harness.Must(t, err)
	copy(log[len(log)/2:], "damage")
	harness.Must(t, os.WriteFile(file, log, 0o600))
	launchWithoutClickStore(t, p, "clicks.duckdb.wal is, move that away")
	harness.Must(t, os.Remove(file))
	awaitReadiness(t, p, "ready")
}

func TestAnAdoptedEmptyClickStoreKeepsTheLinksTotals(t *testing.T) {
	t.Parallel()
	p, l := stoppedWithClicks(t)
	harness.Must(t, os.Remove(filepath.Join(p.Data, "clicks.duckdb")))
	p.Args = []string{"serve", "--adopt", "clicks"}
	harness.Must(t, p.Start())
	harness.Must(t, p.Stop())
	p.Args = []string{"serve"}
	harness.Must(t, p.Start())
	p.Visit(t, "/a")
	p.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
	awaitTotal(t, p, l, 4)
}

func TestANewLinkNeverInheritsTheClicksOfALostLinkStore(t *testing.T) {
	t.Parallel()
	p, _ := stoppedWithClicks(t)
	harness.Must(t, os.Remove(filepath.Join(p.Data, "links.sqlite")))
	harness.Fails(t, "--adopt clicks", p.Env, "serve")
	p.Args = []string{"serve", "--adopt", "clicks"}
	harness.Must(t, p.Start())
	fresh := p.Create(t, harness.Object{"url": "https://example.com/new"})
	harness.Equal(t, "the new link's clicks", harness.Get[harness.Summary](t, p.Client, "/stats/summary?link="+fresh.ID), harness.Summary{})
}

func TestASpoolWithAnotherInstallsClicksIsRefused(t *testing.T) {
	t.Parallel()
	other, _ := stoppedWithClicks(t)
	harness.Must(t, os.Remove(filepath.Join(other.Data, "clicks.duckdb")))
	launchWithoutClickStore(t, other, "click store is missing")
	other.Kill()
	p, _ := stoppedWithClicks(t)
	harness.Must(t, os.RemoveAll(filepath.Join(p.Data, "spool")))
	harness.Must(t, os.Rename(filepath.Join(other.Data, "spool"), filepath.Join(p.Data, "spool")))
	harness.Fails(t, "--adopt spool", p.Env, "serve")
	p.Args = []string{"serve", "--adopt", "spool"}
	harness.Must(t, p.Start())
	p.AwaitSummary(t, "", harness.Summary{Clicks: 4, Visitors: 1})
}
