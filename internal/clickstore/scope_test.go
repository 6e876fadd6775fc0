package clickstore_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func buildScope(t *testing.T, store *clickstore.Store, q clickstore.Query, from time.Time) {
	t.Helper()
	for taken := 1; taken > 0; {
		var err error
		taken, err = store.BuildScope(t.Context(), clickstore.ScopeOf(q), from, 0)
		must(t, err)
	}
}

// fourDays stores, for each of four days, a German on a phone on link 1 who buys for 5, and a Frenchman on link 2.
// It returns the query of those days.
func fourDays(t *testing.T, store *clickstore.Store) clickstore.Query {
	var clicks []clickstore.Click
	var sales []clickstore.Conversion
	for i := range uint64(4) {
		at := start.Add(time.Duration(i)*day + time.Hour)
		clicks = append(clicks,
			clickstore.Click{ID: i, Workspace: 1, Link: 1, Time: at, Visitor: 1, Country: "DE", Device: "mobile"},
			clickstore.Click{ID: i, Workspace: 1, Link: 2, Time: at, Visitor: 2, Country: "FR"})
		sales = append(sales, clickstore.Conversion{ID: i, Workspace: 1, Link: 1, ClickTime: at, ClickID: i, Time: at, Name: "sale", Amount: 5, Currency: "EUR"})
	}
	must(t, store.Insert(t.Context(), clicks))
	must(t, store.AddConversions(t.Context(), sales))
	rollUp(t, store)
	return clickstore.Query{Workspace: 1, From: start, To: start.Add(4 * day)}
}

var germans = clickstore.Counts{Clicks: 4, Visitors: 4, Conversions: 4, Converted: 4, Revenue: map[string]int64{"EUR": 20}}

func where(q clickstore.Query, d clickstore.Dimension, value string) clickstore.Query {
	q.Filters = append([]clickstore.Filter{{Dimension: d, Values: []string{value}}}, q.Filters...)
	return q
}

// The answers could be right without any rollup, so this takes the raw rows away behind the store's back.
func TestNarrowAnswersComeFromRollupsAlone(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, all := t.Context(), fourDays(t, store)
		phones, first, both := where(all, "device", "mobile"), all, all
		first.Links, both.Links = []clickstore.LinkSet{{IDs: []int64{1}}}, []clickstore.LinkSet{{IDs: []int64{2, 1}}}
		buildScope(t, store, phones, start)
		buildScope(t, store, first, start)
		for _, table := range []string{"clicks", "conversions", "credits"} {
			must(t, store.Exec(ctx, "TRUNCATE TABLE "+table))
		}
		by := func(d clickstore.Dimension) clickstore.Grouping { return clickstore.Grouping{By: d, Limit: 5} }
		row := func(value string) []clickstore.Group { return []clickstore.Group{{Value: value, Counts: germans}} }

		expect(t, "a scope's totals", clickstore.Totals{Counts: germans})(store.Totals(ctx, phones))
		expect(t, "its countries", row("DE"))(store.Breakdown(ctx, phones, by("country")))
		expect(t, "its sources", row(""))(store.Breakdown(ctx, phones, by(clickstore.BySource)))
		expect(t, "its funnel", row("sale"))(store.Breakdown(ctx, phones, by(clickstore.ByEvent)))
		expect(t, "a filter on the breakdown's own dimension", row("DE"))(store.Breakdown(ctx, where(all, "country", "DE"), by("country")))
		expect(t, "the same within a scope", row("DE"))(store.Breakdown(ctx, where(phones, "country", "DE"), by("country")))
		expect(t, "the values of a comparison", row("DE"))(store.Breakdown(ctx, all, clickstore.Grouping{By: "country", Limit: 5, Among: []string{"DE"}}))
		expect(t, "sparklines in UTC", map[int64][]int64{1: {1, 3}, 2: {1, 3}})(store.VolumeByLink(ctx, both, []time.Time{start, start.Add(day), all.To}))
		local := []time.Time{start.Add(15 * time.Minute), start.Add(day + 15*time.Minute)}
		expect(t, "the busy link's sparkline in another zone", map[int64][]int64{1: {1}})(store.VolumeByLink(ctx, both, local))
		all.Omit = clickstore.Omitted{Visitors: true, Conversions: true}
		expect(t, "tags", []clickstore.Group{{Value: "spring", Counts: clickstore.Counts{Clicks: 4}}})(
			store.Breakdown(ctx, all, clickstore.Grouping{By: clickstore.ByTag, Limit: 5, Tags: []clickstore.Tagged{{Link: 2, Tag: "spring"}}}))

		must(t, store.Evict(ctx, []int64{clickstore.ScopeOf(phones).Key()}))
		expect(t, "an evicted scope, which is read raw", clickstore.Totals{})(store.Totals(ctx, phones))
		outdated, err := store.Outdated(ctx)
		must(t, err)
		must(t, store.Discard(ctx, outdated))
		for _, table := range []string{"scoped_slots", "scoped_rollups", "scoped_earnings", "builds"} {
			expect(t, "its rows in "+table, int64(0))(store.Rows(ctx, table, fmt.Sprint("scope = ", clickstore.ScopeOf(phones).Key())))
		}
		expect(t, "the other scope", clickstore.Totals{Counts: germans})(store.Totals(ctx, first))
	})
}

func TestALateConversionLeavesItsDaysClicksRolledUp(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		fourDays(t, store)
		late := clickstore.Conversion{ID: 9, Workspace: 1, Link: 2, ClickTime: start.Add(time.Hour), Time: time.Now(), Name: "signup"}
		unjudged, err := store.UnjudgedDays(ctx)
		must(t, err)
		must(t, store.SetJudged(ctx, unjudged))
		before, err := store.WriteCount(ctx)
		must(t, err)
		must(t, store.AddConversions(ctx, []clickstore.Conversion{late}))

		stale := staleDays(t, store)
		if len(stale) != 1 || stale[0].Clicks || !stale[0].Conversions {
			t.Fatalf("the stale days are %+v, want only the conversions of one", stale)
		}
		after, err := store.WriteCount(ctx)
		expect(t, "the verdicts job sees a write", true)(after > before, err)
		unjudged, err = store.UnjudgedDays(ctx)
		expect(t, "days to judge again", 1)(len(unjudged), err)
		rollUp(t, store)
		expect(t, "builds of the day's clicks", int64(1))(store.Rows(ctx, "builds", fmt.Sprint("content = 'clicks' AND valid_at <> 0 AND day = ", clickstore.DayNumber(start))))
	})
}

func TestAScopeWaitsForLateConversionsToCease(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, phones := t.Context(), where(fourDays(t, store), "device", "mobile")
		build := func(quiet time.Duration) (int, error) {
			return store.BuildScope(ctx, clickstore.ScopeOf(phones), start, quiet)
		}
		expect(t, "days that have no rollup yet", 4)(build(time.Hour))
		late := clickstore.Conversion{ID: 9, Workspace: 1, Link: 1, ClickTime: start.Add(time.Hour), Time: time.Now(), Name: "sale", Amount: 3, Currency: "EUR"}
		must(t, store.AddConversions(ctx, []clickstore.Conversion{late}))
		rollUp(t, store)
		want := clickstore.Totals{Counts: clickstore.Counts{Clicks: 4, Visitors: 4, Conversions: 5, Converted: 4, Revenue: map[string]int64{"EUR": 23}}}
		expect(t, "days that have just gained a conversion", 0)(build(time.Hour))
		expect(t, "the totals meanwhile", want)(store.Totals(ctx, phones))
		expect(t, "days that have been quiet for long enough", 1)(build(0))
		expect(t, "the totals afterwards", want)(store.Totals(ctx, phones))
	})
}

// watched tells of each query before it runs.
type watched struct {
	clickstore.Engine
	before func(sql string)
}

func (w watched) Query(ctx context.Context, sql string, tables []clickstore.Table, each func(clickstore.Row) error) error {
	w.before(sql)
	return w.Engine.Query(ctx, sql, tables, each)
}

func watch(store *clickstore.Store, before func(sql string)) *clickstore.Store {
	return store.Wrap(func(e clickstore.Engine) clickstore.Engine { return watched{e, before} })
}

func TestTheCardsOfANewViewShareOneScan(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, q := t.Context(), where(where(fourDays(t, store), "os", ""), "country", "DE")
		q.Omit.Visitors = true
		var scans atomic.Int64
		store = watch(store, func(sql string) { scans.Add(int64(strings.Count(sql, "FROM clicks"))) })
		page := func(clicks int64) {
			var requests sync.WaitGroup
			for _, by := range []clickstore.Dimension{clickstore.ByLink, clickstore.BySource, "country", "device", clickstore.ByEvent} {
				requests.Go(func() {
					if groups, err := store.Breakdown(ctx, q, clickstore.Grouping{By: by, Limit: 5}); err != nil || len(groups) != 1 || groups[0].Clicks != clicks {
						t.Errorf("by %s: %+v, %v; want one row of %d clicks", by, groups, err, clicks)
					}
				})
			}
			requests.Wait()
			expect(t, "volume", []int64{clicks})(store.Volume(ctx, q, []time.Time{q.From, q.To}))
		}
		page(4)
		expect(t, "scans", int64(1))(scans.Load(), nil)

		must(t, store.Insert(ctx, []clickstore.Click{{ID: 9, Workspace: 1, Link: 1, Time: start, Country: "DE", Device: "mobile"}}))
		page(5)
		rollUp(t, store)
		page(5)
	})
}

func TestAViewThatIsRolledUpWhileItsPageLoadsIsNotScannedAgain(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, q := t.Context(), where(fourDays(t, store), "country", "DE")
		q.Omit.Visitors = true
		scans := 0
		page := watch(store, func(sql string) { scans += strings.Count(sql, "FROM clicks") })
		cards := func() {
			want, edges := without(q.Omit, germans), []time.Time{q.From, q.To}
			expect(t, "devices", []clickstore.Group{{Value: "mobile", Counts: want}})(page.Breakdown(ctx, q, clickstore.Grouping{By: "device", Limit: 5}))
			expect(t, "series", []clickstore.Counts{want})(page.Series(ctx, q, edges))
			expect(t, "volume", []int64{4})(page.Volume(ctx, q, edges))
		}
		cards()
		buildScope(t, store, q, start.Add(3*day))
		cards()
		expect(t, "scans", 1)(scans, nil)

		// A survey of the three days that were left does not pass for one of all four.
		page = watch(store, func(sql string) { scans += strings.Count(sql, "FROM clicks") })
		cards()
		must(t, store.Evict(ctx, []int64{clickstore.ScopeOf(q).Key()}))
		cards()
		expect(t, "scans with another process, before and after an eviction", 3)(scans, nil)
	})
}

func TestARepeatThatArrivesDuringAnAnswerIsNotCounted(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, q := t.Context(), where(fourDays(t, store), "country", "DE")
		for _, omit := range []clickstore.Omitted{{Conversions: true}, {Visitors: true, Conversions: true}} {
			var scans []string
			racing := watch(store, func(sql string) {
				if strings.Contains(sql, "FROM clicks") {
					if scans = append(scans, sql); len(scans) == 1 {
						at := start.Add(time.Hour)
						if omit.Visitors {
							at = at.Add(day)
						}
						must(t, store.Insert(ctx, []clickstore.Click{{ID: uint64(at.Sub(start) / day), Workspace: 1, Link: 1, Time: at, Visitor: 1, Country: "DE"}}))
					}
				}
			})
			q.Omit = omit
			expect(t, "series", []clickstore.Counts{without(omit, germans)})(racing.Series(ctx, q, []time.Time{q.From, q.To}))
			if strings.Contains(scans[0], "FINAL") {
				t.Errorf("days with no repeats were checked for them:\n%s", scans[0])
			}
		}
	})
}

func TestOnlyASlowViewIsRecordedForUpkeep(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		all := clickstore.Query{Workspace: 1, From: start, To: start.Add(4 * day)}
		quick, slow, today := where(all, "os", "iOS"), where(where(all, "city", "'; Zürich ?"), "os", ""), where(all, "os", "Linux")
		today.From, today.To = time.Now(), time.Now().Add(day)
		must(t, store.Viewed(ctx, all, true))
		must(t, store.Viewed(ctx, today, true))
		must(t, store.Viewed(ctx, quick, false))
		must(t, store.Viewed(ctx, slow, false))
		must(t, store.Viewed(ctx, slow, true))
		// Another process finds the same view quick, in another order and over a longer range.
		again := where(where(all, "os", ""), "city", "'; Zürich ?")
		again.From = start.Add(-day)
		must(t, watch(store, func(string) {}).Viewed(ctx, again, false))

		uses, err := store.ScopeUses(ctx)
		if err != nil || len(uses) != 1 || !uses[0].From.Equal(again.From) {
			t.Fatalf("the uses are %+v, %v; want one from %v", uses, err, again.From)
		}
		scope, found, err := store.UsedScope(ctx, uses[0])
		expect(t, "found", true)(found, err)
		expect(t, "scope", clickstore.ScopeOf(slow))(scope, nil)
	})
}
