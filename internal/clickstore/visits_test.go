package clickstore_test

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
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
		q := clickstore.Query{Workspace: 1, From: start, To: start.Add(time.Hour)}
		for _, stored := range []int64{300, 50_000_000} {
			for visitor, want := range map[uint64][]uint64{1: want, 3: nil} {
				var got []uint64
				err := store.EachVisit(t.Context(), q, stored, []uint64{visitor}, func(v *clickstore.Visit) error {
					got = append(got, v.ID)
					return nil
				})
				expect(t, "the clicks", want)(got, err)
			}
		}
	})
}
