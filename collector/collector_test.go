package collector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/goleak"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a real spool and real stores, with the links 1 and 2.
type rig struct {
	Config
	t      testing.TB
	spool  *spool.Spool
	links  *sqlstore.Store
	clicks *clickstore.Store
}

func newRig(t testing.TB) *rig {
	dir, log, r := t.TempDir(), slog.New(slog.DiscardHandler), &rig{t: t}
	var err error
	r.spool, err = spool.Open(filepath.Join(dir, "spool"), 1<<30, log)
	must(t, err)
	r.links, err = sqlstore.OpenSQLite(t.Context(), filepath.Join(dir, "links"))
	must(t, err)
	r.clicks, err = duckdb.Open(t.Context(), filepath.Join(dir, "clicks.duckdb"), duckdb.Options{Memory: 256 << 20, Threads: 1})
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(r.spool.Close(), r.links.Close(), r.clicks.Close())) })
	links := []*link.Link{{Workspace: 1, Domain: 1, Slug: "one"}, {Workspace: 1, Domain: 1, Slug: "two"}}
	must(t, r.links.InsertLinks(t.Context(), links, nil, link.Entry{Action: link.Created}))
	r.Config = Config{
		Source: r.spool, Clicks: r.clicks, Links: r.links, Places: geo.Open(nil, dir, log),
		AsideFolder: filepath.Join(dir, "aside"), DrainTime: time.Minute, Log: log,
	}
	return r
}

func (r *rig) record(id uint64, link int64) {
	r.spool.Record(&click.Event{ID: id, Workspace: 1, Link: link, Domain: 1, IP: netip.MustParseAddr("81.2.69.142")})
}

// dated returns the record of a click on link 1. The spool would give it the present time.
func dated(id uint64, at time.Time) []byte {
	return click.Append(nil, &click.Event{ID: id, Time: at, Workspace: 1, Link: 1, Domain: 1})
}

// drain runs a collector that has been asked to stop.
func (r *rig) drain() *Collector {
	ctx, stop := context.WithCancel(context.Background())
	stop()
	r.Metrics = prometheus.NewRegistry()
	c := New(r.Config)
	must(r.t, c.Run(ctx))
	return c
}

func (r *rig) expectStored(want ...uint64) {
	r.t.Helper()
	var got []uint64
	always := clickstore.Query{Workspace: 1, Traffic: clickstore.All, From: time.Unix(0, 0), To: time.Now().AddDate(100, 0, 0)}
	must(r.t, r.clicks.EachClick(context.Background(), always, func(c *clickstore.Click) error {
		got = append(got, c.ID)
		return nil
	}))
	if slices.Sort(got); !slices.Equal(got, want) {
		r.t.Fatalf("stored the clicks %.200s, want %.200s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// insertFunc stands between the collector and the click store, to make it fail.
type insertFunc func(context.Context, []clickstore.Click) error

func (f insertFunc) Insert(ctx context.Context, clicks []clickstore.Click) error {
	return f(ctx, clicks)
}

// withRecords adds records to every batch, as a topic may that others write to or that is replayed.
type withRecords struct {
	Source
	extra [][]byte
}

func (s withRecords) Fetch(ctx context.Context) ([][]byte, error) {
	records, err := s.Source.Fetch(ctx)
	return slices.Concat(s.extra, records), err
}

func TestGarbageIsSetAsideWithinBoundsAndBlocksNothing(t *testing.T) {
	r := newRig(t)
	garbage := [][]byte{nil, make([]byte, 2*maxAsideBytes), dated(1, time.Now().AddDate(50, 0, 0))}
	for i := range maxAsideFiles + 10 {
		garbage = append(garbage, fmt.Appendf(nil, "junk %d", i))
	}
	r.Source = withRecords{r.spool, garbage}
	r.record(2, 0)
	r.record(3, 1)
	c := r.drain()
	r.expectStored(3)
	files, err := os.ReadDir(r.AsideFolder)
	must(t, err)
	if c.SetAside() != int64(len(garbage)+1) || len(files) != maxAsideFiles || r.spool.Backlog().Bytes != 0 {
		t.Fatalf("%d records set aside in %d files, and %+v", c.SetAside(), len(files), r.spool.Backlog())
	}
	must(t, c.aside.deleteBefore(time.Now().Add(time.Hour)))
	if files, _ = os.ReadDir(r.AsideFolder); len(files) != 0 {
		t.Fatalf("%d old records are kept", len(files))
	}
}

func TestGarbageBlocksNothingWithoutAWritableFolder(t *testing.T) {
	r := newRig(t)
	r.Source, r.AsideFolder = withRecords{r.spool, [][]byte{[]byte("junk")}}, filepath.Join(os.DevNull, "aside")
	r.record(1, 1)
	if c := r.drain(); c.SetAside() != 1 {
		t.Fatalf("%d records set aside", c.SetAside())
	}
	r.expectStored(1)
}

func TestAReplayRevivesNoPurgedOrExpiredClick(t *testing.T) {
	r := newRig(t)
	_, err := r.links.PurgeLinks(t.Context(), 1, []int64{2}, time.Now())
	must(t, errors.Join(err, r.links.SetRetentionDays(t.Context(), 30)))
	r.Source = withRecords{r.spool, [][]byte{dated(1, time.Now().AddDate(0, 0, -32)), dated(3, time.Now().AddDate(0, 0, -29))}}
	r.record(2, 2)
	r.drain()
	r.expectStored(3)
}

func TestPurgedLinksAreScreenedHoweverManyThereAre(t *testing.T) {
	r := newRig(t)
	links, ids := make([]*link.Link, fewPurged+5), make([]int64, fewPurged+5)
	for i := range links {
		links[i], ids[i] = &link.Link{Workspace: 1, Domain: 1, Slug: fmt.Sprint("link", i)}, int64(i+2)
	}
	must(t, r.links.InsertLinks(t.Context(), links, nil, link.Entry{Action: link.Created}))
	_, err := r.links.PurgeLinks(t.Context(), 1, ids, time.Now())
	must(t, err)
	last := ids[len(ids)-1]
	for i, link := range []int64{1, last + 1, 2, last} {
		r.record(uint64(i+1), link)
	}
	r.drain()
	r.expectStored(1, 2)
}

func TestAFailedInsertIsRepeatedWithoutDoublesOrLinksPurgedMeanwhile(t *testing.T) {
	r := newRig(t)
	tries := 0
	r.Clicks = insertFunc(func(ctx context.Context, clicks []clickstore.Click) error {
		switch tries++; tries {
		case 1:
			_, err := r.links.PurgeLinks(ctx, 1, []int64{2}, time.Now())
			return errors.Join(err, errors.New("connection refused"))
		case 2:
			return errors.Join(r.clicks.Insert(ctx, clicks), errors.New("the answer was lost"))
		}
		return r.clicks.Insert(ctx, clicks)
	})
	r.record(1, 1)
	r.record(2, 2)
	r.drain()
	r.expectStored(1)
}

func TestAStopWithTheStoreDownEndsInTimeAndLosesNothing(t *testing.T) {
	r := newRig(t)
	r.Clicks, r.DrainTime = insertFunc(func(ctx context.Context, _ []clickstore.Click) error { <-ctx.Done(); return ctx.Err() }), 50*time.Millisecond
	r.record(1, 1)
	r.drain()
	r.expectStored()
	r.Clicks, r.DrainTime = r.clicks, time.Minute
	r.drain()
	r.expectStored(1)
}

func TestALargeBatchIsGivenUpOnlyOnceEveryPartIsStored(t *testing.T) {
	r := newRig(t)
	ids, backlog := make([]uint64, 2*partClicks+1), make([][]byte, 2*partClicks)
	for i := range ids {
		ids[i] = uint64(i + 1)
	}
	for i := range backlog {
		backlog[i] = dated(ids[i], time.Now())
	}
	r.Source = withRecords{r.spool, backlog}
	r.record(ids[len(ids)-1], 1)
	r.Metrics = prometheus.NewRegistry()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	r.Clicks = insertFunc(func(ctx context.Context, clicks []clickstore.Click) error {
		if clicks[0].ID == ids[0] {
			<-ctx.Done()
			return ctx.Err()
		}
		if len(clicks) == 1 {
			defer giveUp()
		}
		return r.clicks.Insert(ctx, clicks)
	})
	records, err := r.Source.Fetch(ctx)
	must(t, err)
	if err := New(r.Config).collect(ctx, records); err == nil || r.spool.Backlog().Bytes == 0 {
		t.Fatalf("with its first part not stored, the batch gave %v and left %+v", err, r.spool.Backlog())
	}
	r.expectStored(ids[partClicks:]...)

	r.Clicks = r.clicks
	r.drain()
	r.expectStored(ids...)
}

// flaky fails its first fetch and its first commit.
type flaky struct {
	Source
	fetches, commits atomic.Int32
}

func (s *flaky) Fetch(ctx context.Context) ([][]byte, error) {
	if s.fetches.Add(1) == 1 {
		return nil, errors.New("no broker")
	}
	return s.Source.Fetch(ctx)
}

func (s *flaky) Commit(ctx context.Context) error {
	if s.commits.Add(1) == 1 {
		return errors.New("rebalancing")
	}
	return s.Source.Commit(ctx)
}

func TestARunningCollectorOutlastsItsSourceAndDeletesOldSalts(t *testing.T) {
	r := newRig(t)
	past := time.Now().Add(-enrich.SaltLifetime)
	old, err := r.links.Salt(t.Context(), 5, past)
	must(t, err)
	r.Source, r.Metrics = &flaky{Source: r.spool}, prometheus.NewRegistry()
	r.record(1, 1)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- New(r.Config).Run(ctx) }()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		salt, err := r.links.Salt(t.Context(), 5, past)
		must(t, err)
		if r.spool.Backlog().Bytes == 0 && !slices.Equal(salt, old) {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("the old salt is kept, or the spool is at %+v", r.spool.Backlog())
		}
	}
	stop()
	must(t, <-stopped)
	r.expectStored(1)
}
