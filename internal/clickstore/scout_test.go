package clickstore_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

func TestArrivalsNameTheSliceOfEveryNewClickHoweverLate(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, today := t.Context(), clickstore.Day{Workspace: 1, Number: clickstore.DayNumber(start)}
		first, err := store.Arrivals(ctx, today, 0)
		expect(t, "anywhere, with no position", true)(first.Anywhere, err)
		must(t, store.Insert(ctx, []clickstore.Click{
			{Workspace: 1, Link: 1, ID: 1, Time: start.Add(9 * time.Hour)},
			{Workspace: 1, Link: 1, ID: 2, Time: start.Add(7 * time.Second)},
			{Workspace: 1, Link: 1, ID: 3, Time: start.Add(day)},
		}))
		second, err := store.Arrivals(ctx, today, first.Next)
		slices.SortFunc(second.Starts, time.Time.Compare)
		expect(t, "anywhere", false)(second.Anywhere, err)
		expect(t, "slices", []time.Time{start.Add(5 * time.Second), start.Add(9 * time.Hour)})(second.Starts, nil)

		// ClickHouse's position trails its clock, so this asks from the present.
		if store.Shared() {
			second.Next = time.Now().UnixMilli()
		}
		third, err := store.Arrivals(ctx, today, second.Next)
		expect(t, "slices with nothing new", 0)(len(third.Starts), err)
		expect(t, "anywhere", false)(third.Anywhere, nil)
	})
}

func TestEveryBusyVisitorIsFoundAmongThoseWhoClickOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		random := rand.New(rand.NewPCG(3, 4))
		var clicks []clickstore.Click
		add := func(visitor uint64, link int64, second int, signs sign.Set) {
			clicks = append(clicks, clickstore.Click{
				Workspace: 1, Link: link, ID: random.Uint64(), Time: start.Add(time.Duration(second) * time.Second), Visitor: visitor, Signs: sign.Inspected | signs,
			})
		}
		for range 5000 {
			add(random.Uint64(), 1+random.Int64N(9), 90+random.IntN(20), 0)
		}
		for i := range 6 {
			add(1, int64(1+i), 95+i, 0)
			add(2, 1, 100+i, 0)                           // Only one link.
			add(3, int64(1+i), 90+i, 0)                   // Nothing in the changed range.
			add(4, int64(1+i), 100+i, sign.SharedAddress) // Many people.
			add(5, int64(1+i), 100+i-20*max(0, i-4), 0)   // The sixth is not near.
		}
		add(6, 1, 95, sign.Head)
		add(6, 1, 101, 0)
		add(7, 1, 101, sign.Head)
		add(8, 2, 101, 0)
		add(9, 1, 99, 0)
		must(t, store.Insert(t.Context(), clicks))
		from := func(second time.Duration) clickstore.Query {
			return clickstore.Query{Workspace: 1, From: start.Add(second * time.Second), To: start.Add(110 * time.Second)}
		}
		// With too low a number of rows, most of DuckDB's counters are shared.
		for _, rows := range []int64{0, 5000} {
			busy, err := store.BusyVisitors(t.Context(), clickstore.Busy{Changed: from(100), Near: from(90), Rows: rows, Clicks: 6, Watched: []uint64{9, 8, 4}})
			slices.Sort(busy)
			expect(t, "busy visitors", []uint64{1, 6, 8})(busy, err)
		}
	})
}
