package verdict

import (
	"context"
	"net/netip"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/pkg/click"
)

const (
	chrome    = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36"
	oldChrome = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/80.0.3987.163 Safari/537.36"
	iPhone    = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
)

var morning = time.Date(2025, time.November, 4, 9, 0, 0, 500_000_000, time.UTC)

// install is the real enrichment, click store and judge.
type install struct {
	t        *testing.T
	clicks   *clickstore.Store
	enricher *enrich.Enricher
	marks    MarkStore
	judge    *Judge
}

// world gives every day one salt, and takes 20.0.0.0/8 for a cloud.
type world struct{}

func (world) Salt(context.Context, int64, time.Time) ([]byte, error) { return []byte("salt"), nil }

func (world) Lookup(addr netip.Addr) geo.Place {
	if netip.MustParsePrefix("20.0.0.0/8").Contains(addr) {
		return geo.Place{Network: "MICROSOFT-CORP-MSN-AS-BLOCK"}
	}
	return geo.Place{Network: "Example Telecom"}
}

// OpenMarks is set by a test file outside the package, since the link store imports this one.
var OpenMarks func(*testing.T) MarkStore

func newInstall(t *testing.T) *install {
	clicks, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), duckdb.Options{Memory: 256 << 20, Threads: 1})
	must(t, err)
	t.Cleanup(func() { must(t, clicks.Close()) })
	in := &install{t: t, clicks: clicks, enricher: enrich.New(world{}, world{}), marks: OpenMarks(t)}
	in.restart()
	return in
}

func (in *install) restart() { in.judge = NewJudge(in.clicks, in.marks) }

// add stores events, after edit has had its way with each click.
func (in *install) add(events []click.Event, edit ...func(*clickstore.Click)) {
	clicks, err := in.enricher.Append(in.t.Context(), nil, events)
	must(in.t, err)
	for i := range clicks {
		for _, change := range edit {
			change(&clicks[i])
		}
	}
	must(in.t, in.clicks.Insert(in.t.Context(), clicks))
}

// run runs both jobs once, on the day of the clicks.
func (in *install) run() {
	in.t.Helper()
	must(in.t, in.judge.applyMarks(in.t.Context(), morning))
	must(in.t, in.judge.round(in.t.Context(), morning))
}

func everything() clickstore.Query {
	return clickstore.Query{Workspace: 1, From: morning.AddDate(0, 0, -9), To: morning.AddDate(0, 0, 9), Traffic: clickstore.All}
}

func (in *install) stored() map[uint64]clickstore.Click {
	clicks := map[uint64]clickstore.Click{}
	must(in.t, in.clicks.EachClick(in.t.Context(), everything(), func(c *clickstore.Click) error {
		clicks[c.ID] = *c
		return nil
	}))
	return clicks
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
