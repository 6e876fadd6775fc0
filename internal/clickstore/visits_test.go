package clickstore_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

func TestAVisitorsClicksAreEachReadOnceHoweverFullTheirRangeIs(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		// Visitor 1 clicks 150 times with ever longer pauses, each time beside a stranger and in another workspace too.
		var clicks []clickstore.Click
		var want []uint64
		for i := range uint64(150) {
			c := clickstore.Click{ID: i, Workspace: 1, Link: 1, Time: start.Add(time.Duration(i*i) * 50 * time.Millisecond), Visitor: 1, Signs: sign.Inspected}
			stranger, elsewhere := c, c
			stranger.Link, stranger.Visitor, elsewhere.Workspace = 2, 2, 2
			clicks, want = append(clicks, c, stranger, elsewhere), append(want, i)
		}
		must(t, store.Insert(t.Context(), clicks))
		which := clickstore.Visits{Changed: minutes(5, 6), Near: minutes(5, 6), Whole: minutes(0, 60), Many: 150}
		for _, which.Rows = range []int64{300, 50_000_000} {
			for visitor, want := range map[uint64][]uint64{1: want, 3: nil} {
				which.Visitors = []uint64{visitor}
				expect(t, "the clicks", want)(visited(t, store, which))
			}
		}
	})
}

func TestAVisitorsFarClicksAreLeftOutOnlyAllTogether(t *testing.T) {
	store, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), ample)
	must(t, err)
	defer store.Close()
	// Clicks of one second lie in one stretch, so that of visitor 1 at 10 s is scanned for the sake of visitor 2.
	var clicks []clickstore.Click
	for visitor, seconds := range map[uint64][]uint64{1: {10, 239, 300, 359, 420}, 2: {10, 240, 300}, 3: {20, 300, 419, 500}, 4: {1, 2, 3, 4, 300, 599, 600}} {
		for _, second := range seconds {
			at := start.Add(time.Duration(second) * time.Second)
			clicks = append(clicks, clickstore.Click{ID: visitor*1000 + second, Workspace: 1, Link: 1, Time: at, Visitor: visitor, Signs: sign.Inspected})
		}
	}
	must(t, store.Insert(t.Context(), clicks))
	which := clickstore.Visits{Visitors: []uint64{1, 2, 3, 4}, Changed: minutes(5, 6), Near: minutes(4, 7), Whole: minutes(0, 10), Many: 6, Rows: 50_000_000}
	want := []uint64{1300, 1359, 2010, 2240, 2300, 3020, 3300, 3419, 3500, 4001, 4002, 4003, 4004, 4300, 4599}
	expect(t, "the clicks", want)(visited(t, store, which))
}

func minutes(from, to time.Duration) clickstore.Query {
	return clickstore.Query{Workspace: 1, From: start.Add(from * time.Minute), To: start.Add(to * time.Minute)}
}

func visited(t *testing.T, store *clickstore.Store, which clickstore.Visits) (ids []uint64, err error) {
	err = store.EachVisit(t.Context(), which, func(v *clickstore.Visit) error {
		ids = append(ids, v.ID)
		return nil
	})
	return ids, err
}
