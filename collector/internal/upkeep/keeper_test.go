package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retry"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

const day = 24 * time.Hour

// ledger is a real link store whose totals and purges the test can see and set without making links.
type ledger struct {
	*sqlstore.Store
	totals map[int64]link.Tally
	purged map[int64]time.Time
	writes int
	err    error
}

func (l *ledger) SetClicks(_ context.Context, counts map[int64]link.Tally) error {
	if l.err == nil {
		maps.Copy(l.totals, counts)
		l.writes += len(counts)
	}
	return l.err
}

func (l *ledger) PurgedSince(_ context.Context, since time.Time) ([]int64, error) {
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.purged)), func(id int64) bool { return l.purged[id].Before(since) }), nil
}

func (l *ledger) PurgedAmong(_ context.Context, ids []int64) ([]int64, error) {
	return slices.DeleteFunc(ids, func(id int64) bool { return l.purged[id].IsZero() }), nil
}

type fixture struct {
	*testing.T
	clicks *clickstore.Store
	links  *ledger
	keeper *Keeper
	lastID uint64
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{T: t}
	clicks, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks"), duckdb.Options{Memory: 256 << 20, Threads: 1})
	f.must(err)
	links, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links"))
	f.must(err)
	t.Cleanup(func() { f.must(errors.Join(clicks.Close(), links.Close())) })
	f.clicks, f.links = clicks, &ledger{Store: links, totals: map[int64]link.Tally{}, purged: map[int64]time.Time{}}
	f.restart()
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *fixture) restart() { f.keeper = New(f.clicks, f.links) }

func (f *fixture) catchUp() { f.must(f.keeper.CatchUp(f.Context(), func(int, int) {})) }

func (f *fixture) click(age time.Duration, c clickstore.Click) {
	f.lastID++
	c.Workspace, c.ID, c.Time = 1, f.lastID, time.Now().Add(-age)
	f.must(f.clicks.Insert(f.Context(), []clickstore.Click{c}))
}

func (f *fixture) stored() int64 {
	usage, err := f.clicks.Usage(f.Context())
	f.must(err)
	return usage.Clicks[1]
}

func (f *fixture) stale() int {
	days, err := f.clicks.StaleDays(f.Context())
	f.must(err)
	return len(days)
}

func TestTotalsCountPeopleOverRolledUpAndNewDays(t *testing.T) {
	f := newFixture(t)
	f.click(9*day, clickstore.Click{Link: 1, Imported: true})
	f.click(5*day, clickstore.Click{Link: 1})
	f.click(5*day, clickstore.Click{Link: 1, Bot: "curl"})
	f.catchUp()
	f.equal("stale days", f.stale(), 0)
	f.click(day, clickstore.Click{Link: 1})
	f.click(day, clickstore.Click{Link: 2})
	f.must(f.keeper.recounter.round(t.Context(), time.Now()))
	f.equal("totals", f.links.totals, map[int64]link.Tally{1: {Live: 2, Imported: 1}, 2: {Live: 1}})

	f.links.writes = 0
	f.click(day, clickstore.Click{Link: 2})
	f.must(f.keeper.recounter.round(t.Context(), time.Now()))
	f.must(f.keeper.recounter.round(t.Context(), time.Now()))
	f.equal("links written for one new click", f.links.writes, 1)
}

func TestAFailedRecountIsMadeUpForByTheNextKeeper(t *testing.T) {
	f := newFixture(t)
	f.click(2*day, clickstore.Click{Link: 1})
	f.links.err = errors.New("the link store is down")
	f.equal("the failure", errors.Is(f.keeper.CatchUp(t.Context(), func(int, int) {}), f.links.err), true)
	f.must(f.keeper.tidier.round(t.Context(), time.Now()))
	f.equal("stale days", f.stale(), 1)
	f.links.err = nil
	f.restart()
	f.catchUp()
	f.equal("totals", f.links.totals, map[int64]link.Tally{1: {Live: 1}})
}

func TestPurgedLinksAreErasedHoweverLateTheirClicksCome(t *testing.T) {
	f := newFixture(t)
	for id := range int64(3) {
		f.click(day, clickstore.Click{Link: id + 1})
	}
	f.catchUp()
	f.links.purged[1] = time.Now()
	f.catchUp()
	f.equal("clicks after a purge", f.stored(), int64(2))

	f.links.purged[2] = time.Now().Add(-day)
	f.restart()
	f.catchUp()
	f.equal("clicks after a purge while no collector ran", f.stored(), int64(1))

	f.click(day, clickstore.Click{Link: 2, Bot: "curl"})
	f.catchUp()
	f.equal("clicks after one that a collector held for a day", f.stored(), int64(1))
}

func TestRetentionDeletesOldClicksAndLowersTotals(t *testing.T) {
	f := newFixture(t)
	f.click(40*day, clickstore.Click{Link: 1})
	f.click(40*day, clickstore.Click{Link: 2})
	f.click(2*day, clickstore.Click{Link: 2})
	f.catchUp()
	f.must(f.links.SetRetentionDays(t.Context(), 30))
	f.catchUp()
	f.equal("clicks", f.stored(), int64(1))
	f.equal("totals", f.links.totals, map[int64]link.Tally{1: {}, 2: {Live: 1}})

	f.click(50*day, clickstore.Click{Link: 2})
	f.catchUp()
	f.equal("clicks after one written behind the horizon", f.stored(), int64(1))
}

func TestOutdatedRollupsOutliveTheirReadersAndThenGo(t *testing.T) {
	f := newFixture(t)
	for range 2 {
		f.click(2*day, clickstore.Click{Link: 1})
		f.catchUp()
	}
	for sweep, want := range []int{1, 1, 0} {
		f.must(f.keeper.tidier.sweep(t.Context(), time.Now().Add(time.Duration(sweep/2)*sweepEvery)))
		outdated, err := f.clicks.Outdated(t.Context())
		f.must(err)
		f.equal("outdated builds", len(outdated), want)
	}
	f.equal("clicks", f.stored(), int64(2))
}

func TestARunningKeeperRollsUpPastDaysAndLeavesToday(t *testing.T) {
	f := newFixture(t)
	f.click(-time.Hour, clickstore.Click{Link: 1})
	f.click(3*day, clickstore.Click{Link: 1})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	running.Go(func() {
		jobs.NewRunner(f.links, false, slog.New(slog.DiscardHandler)).Run(ctx, "upkeep", f.keeper.Jobs)
	})
	for f.stale() > 1 && retry.Sleep(ctx, 200*time.Millisecond) {
		continue
	}
	cancel()
	running.Wait()
	f.equal("stale days", f.stale(), 1)
	f.equal("totals", f.links.totals, map[int64]link.Tally{1: {Live: 2}})
}
