package clickstore_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

var allTime = clickstore.Query{Workspace: 1, From: time.Unix(-86400, 0), To: time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC), Traffic: clickstore.Human}

func visit(id uint64, at time.Time) clickstore.Click {
	return clickstore.Click{Workspace: 1, Link: 1, Domain: 1, ID: id, Time: at, Visitor: 7}
}

func people(clicks, visitors int64) clickstore.Totals {
	return clickstore.Totals{Counts: clickstore.Counts{Clicks: clicks, Visitors: visitors}}
}

// rawAndRolled runs a check before and after the rollups are built.
func rawAndRolled(t *testing.T, store *clickstore.Store, check func()) {
	check()
	rollUp(t, store)
	check()
}

func TestAnEmptyStoreAnswersWithZeros(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, edges := t.Context(), []time.Time{allTime.From, start, allTime.To}
		expect(t, "totals", clickstore.Totals{})(store.Totals(ctx, allTime))
		expect(t, "series", make([]clickstore.Counts, 2))(store.Series(ctx, allTime, edges))
		expect(t, "volume", make([]int64, 2))(store.Volume(ctx, allTime, edges))
		expect(t, "volume by link", map[int64][]int64{})(store.VolumeByLink(ctx, allTime, edges))
		expect(t, "breakdown", []clickstore.Group{})(store.Breakdown(ctx, allTime, clickstore.Grouping{By: "country", Limit: 10}))
		expect(t, "list", []clickstore.Click{})(store.Clicks(ctx, allTime, clickstore.Position{}, 10))
		must(t, errors.Join(store.Insert(ctx, nil), store.AddConversions(ctx, nil), store.EraseLinks(ctx, []int64{1})))
		if _, err := store.Conversion(ctx, 1, 1); fault.KindOf(err) != fault.NotFound {
			t.Errorf("an unknown conversion gives %v", err)
		}
		if _, err := store.Breakdown(ctx, allTime, clickstore.Grouping{By: `visitor" FROM clicks --`}); fault.KindOf(err) != fault.Invalid {
			t.Errorf("an unknown dimension gives %v", err)
		}
	})
}

func TestTheFirstVersionOfAClickStays(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		first, again, otherLink, later := visit(1, start), visit(1, start), visit(1, start), visit(1, start.Add(time.Millisecond))
		first.Country, again.Country, again.Bot, otherLink.Link = "DE", "AT", "curl", 2
		must(t, store.Insert(t.Context(), []clickstore.Click{first, again}))
		must(t, store.Insert(t.Context(), []clickstore.Click{again, otherLink, later}))
		rawAndRolled(t, store, func() {
			expect(t, "clicks", []clickstore.Click{first, otherLink, later})(streamed(t.Context(), store, allTime))
			expect(t, "totals", people(3, 1))(store.Totals(t.Context(), allTime))
			austria := allTime
			austria.Filters = []clickstore.Filter{{Dimension: "country", Values: []string{"AT"}}}
			expect(t, "the second version's country", clickstore.Totals{})(store.Totals(t.Context(), austria))
		})
	})
}

func TestWritersThatOverlapCountEachClickOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		var clicks []clickstore.Click
		for i := range 500 {
			clicks = append(clicks, visit(uint64(i), start.Add(time.Duration(i/3)*time.Millisecond)))
		}
		sale := clickstore.Conversion{ID: 1, Workspace: 1, Link: 1, ClickTime: start, Time: start}
		var writers sync.WaitGroup
		for i := range 4 {
			writers.Go(func() {
				if err := errors.Join(store.Insert(t.Context(), clicks[i*100:][:200]), store.AddConversions(t.Context(), []clickstore.Conversion{sale})); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		want := clickstore.Totals{Counts: clickstore.Counts{Clicks: 500, Visitors: 1, Conversions: 1, Converted: 1}}
		rawAndRolled(t, store, func() { expect(t, "totals", want)(store.Totals(t.Context(), allTime)) })
	})
}

func TestDaysWhenTheClocksChangeHave23And25Hours(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		berlin, err := time.LoadLocation("Europe/Berlin")
		must(t, err)
		spring, autumn := time.Date(2025, 3, 30, 0, 0, 0, 0, berlin), time.Date(2025, 10, 26, 0, 0, 0, 0, berlin)
		var clicks []clickstore.Click
		for hour := range time.Duration(30) {
			clicks = append(clicks, visit(1, spring.Add(hour*time.Hour)), visit(1, autumn.Add(hour*time.Hour)))
		}
		must(t, store.Insert(t.Context(), clicks))
		edges := []time.Time{spring, spring.AddDate(0, 0, 1), autumn, autumn.AddDate(0, 0, 1)}
		rawAndRolled(t, store, func() {
			expect(t, "days", []int64{23, 7, 25})(store.Volume(t.Context(), allTime, edges))
		})
	})
}

func TestConversionsWaitForTheirClickAndKeepCurrenciesApart(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, click := t.Context(), visit(5, start)
		click.Country = "DE"
		euros := clickstore.Conversion{ID: 1, Workspace: 1, Link: 1, ClickTime: start, ClickID: 5, Time: start.Add(40 * day), Name: "sale", ExternalID: "o-1", Amount: 100, Currency: "EUR"}
		dollars, retry := euros, euros
		dollars.ID, dollars.Currency, retry.Amount = 2, "USD", 999
		must(t, store.AddConversions(ctx, []clickstore.Conversion{euros, dollars}))
		must(t, store.AddConversions(ctx, []clickstore.Conversion{retry}))
		rawAndRolled(t, store, func() { expect(t, "totals before the click", clickstore.Totals{})(store.Totals(ctx, allTime)) })

		must(t, store.Insert(ctx, []clickstore.Click{click}))
		want := []clickstore.Group{{Value: "DE", Counts: clickstore.Counts{Clicks: 1, Visitors: 1, Conversions: 2, Converted: 1, Revenue: map[string]int64{"EUR": 100, "USD": 100}}}}
		rawAndRolled(t, store, func() {
			expect(t, "countries", want)(store.Breakdown(ctx, allTime, clickstore.Grouping{By: "country", Limit: 5}))
		})
		expect(t, "the retried conversion", euros)(store.Conversion(ctx, 1, 1))
		if _, err := store.Conversion(ctx, 2, 1); fault.KindOf(err) != fault.NotFound {
			t.Errorf("another workspace's conversion gives %v", err)
		}
	})
}

func TestATagOf150000LinksWorksAsAFilterAndAsAGroup(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		tagged, other := visit(1, start), visit(2, start)
		tagged.Link, other.Link = 299_999, 2
		must(t, store.Insert(t.Context(), []clickstore.Click{tagged, other}))
		q, g := allTime, clickstore.Grouping{By: clickstore.ByTag, Limit: 5}
		q.Links = []clickstore.LinkSet{{}}
		for link := int64(1); link < 300_000; link += 2 {
			q.Links[0].IDs, g.Tags = append(q.Links[0].IDs, link), append(g.Tags, clickstore.Tagged{Link: link, Tag: "odd"})
		}
		expect(t, "totals", people(1, 1))(store.Totals(t.Context(), q))
		expect(t, "tags", []clickstore.Group{{Value: "odd", Counts: people(1, 1).Counts}})(store.Breakdown(t.Context(), allTime, g))
	})
}

func TestOneBatchMaySpanDecades(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		clicks := []clickstore.Click{visit(1, time.UnixMilli(-1).UTC())}
		edges := []time.Time{allTime.From}
		for month := range 120 {
			edges = append(edges, time.Date(2005, time.Month(2*month), 1, 0, 0, 0, 0, time.UTC))
			clicks = append(clicks, visit(1, edges[month+1]))
		}
		must(t, store.Insert(t.Context(), clicks))
		want := make([]clickstore.Counts, len(clicks))
		for i := range want {
			want[i] = people(1, 1).Counts
		}
		rawAndRolled(t, store, func() {
			expect(t, "series", want)(store.Series(t.Context(), allTime, append(edges, allTime.To)))
		})
	})
}

func TestStreamsHandOverEveryRowAndStopOnAnError(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		const rows = 10_050
		ctx := t.Context()
		clicks, conversions := make([]clickstore.Click, rows), make([]clickstore.Conversion, rows)
		for i := range clicks {
			clicks[i] = visit(uint64(i), start)
			clicks[i].UTMTerm = fmt.Sprint("term ", i)
			conversions[i] = clickstore.Conversion{ID: uint64(i), Workspace: 1, Link: 1, ClickTime: start, Time: start}
		}
		must(t, errors.Join(store.Insert(ctx, clicks), store.AddConversions(ctx, conversions)))
		var seenClicks, seenConversions int
		must(t, store.EachClick(ctx, allTime, func(c *clickstore.Click) error {
			if seenClicks++; *c != clicks[seenClicks-1] {
				return fmt.Errorf("click %d is %+v", seenClicks, c)
			}
			return nil
		}))
		must(t, store.EachConversion(ctx, 1, func(c *clickstore.Conversion) error {
			if seenConversions++; *c != conversions[seenConversions-1] {
				return fmt.Errorf("conversion %d is %+v", seenConversions, c)
			}
			return nil
		}))
		if seenClicks != rows || seenConversions != rows {
			t.Errorf("saw %d clicks and %d conversions, want %d of each", seenClicks, seenConversions, rows)
		}
		full := errors.New("disk full")
		if err := store.EachClick(ctx, allTime, func(*clickstore.Click) error { return full }); !errors.Is(err, full) {
			t.Errorf("a failing reader gives %v", err)
		}
	})
}

func TestErasedRowsLeaveEveryTable(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		expired, purged, kept := visit(1, start), visit(2, start.Add(day)), visit(3, start.Add(day))
		expired.Referrer, purged.Referrer, kept.Referrer, purged.Link = "old.example", "secret.example", "kept.example", 2
		must(t, store.Insert(ctx, []clickstore.Click{expired, purged, kept}))
		must(t, store.AddConversions(ctx, []clickstore.Conversion{
			{ID: 1, Workspace: 1, Link: 1, ClickTime: expired.Time, ClickID: 1, Time: start.Add(2 * day)},
			{ID: 2, Workspace: 1, Link: 2, ClickTime: purged.Time, ClickID: 2, Time: start.Add(2 * day)},
		}))
		rollUp(t, store)
		must(t, errors.Join(store.EraseLinks(ctx, []int64{2}), store.EraseBefore(ctx, start.Add(day))))
		rawAndRolled(t, store, func() {
			expect(t, "totals", people(1, 1))(store.Totals(ctx, allTime))
			usage, err := store.Usage(ctx)
			expect(t, "usage", map[int64]int64{1: 1})(usage.Clicks, err)
			expect(t, "has a size", true)(usage.Bytes > 0, nil)
		})
		outdated, err := store.Outdated(ctx)
		must(t, errors.Join(err, store.Discard(ctx, outdated)))
		expired.Time = kept.Time.Add(time.Hour)
		gone := map[string]string{
			"clicks": "id <> 3", "conversions": "true", "credits": "true", "earnings": "true",
			"slots":   fmt.Sprint("time < ", kept.Time.UnixMilli()),
			"rollups": fmt.Sprint("(dimension = 'link' AND number = 2) OR value = 'secret.example' OR day < ", clickstore.DayNumber(kept.Time)),
		}
		if !store.Shared() {
			gone["texts"] = "value <> 'kept.example'"
		}
		for table, where := range gone {
			expect(t, "rows left in "+table, int64(0))(store.Rows(ctx, table, where))
		}
		must(t, store.Insert(ctx, []clickstore.Click{expired}))
		expect(t, "a text that comes back", []clickstore.Click{kept, expired})(streamed(ctx, store, allTime))
	})
}

// The answers could be right without any rollup, so this takes the raw rows away behind the store's back.
func TestWideAnswersComeFromRollupsAlone(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, midnight := t.Context(), start.Add(18*time.Hour+15*time.Minute)
		must(t, store.Insert(ctx, []clickstore.Click{visit(1, midnight.Add(-time.Millisecond)), visit(2, midnight)}))
		rollUp(t, store)
		must(t, store.Exec(ctx, "TRUNCATE TABLE clicks"))
		edges, one := []time.Time{midnight.Add(-day), midnight, midnight.Add(day)}, people(1, 1).Counts
		expect(t, "totals", people(2, 1))(store.Totals(ctx, allTime))
		expect(t, "Kathmandu's days", []clickstore.Counts{one, one})(store.Series(ctx, allTime, edges))
		expect(t, "links", []clickstore.Group{{Value: "1", Counts: people(2, 1).Counts}})(store.Breakdown(ctx, allTime, clickstore.Grouping{By: clickstore.ByLink, Limit: 5}))
		expect(t, "the plain scan", clickstore.Totals{})(store.Plain().Totals(ctx, allTime))
	})
}

func TestADayIsNotRolledUpWhileAWriteToItMayStillLand(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		for i, age := range []time.Duration{time.Minute, time.Hour} {
			must(t, store.Exec(ctx, fmt.Sprintf("INSERT INTO writes (workspace, day, begun, finished, conversions, written_at) VALUES (1, %d, 1, 0, 0, %d)", i, time.Now().Add(-age).UnixMilli())))
		}
		stale := staleDays(t, store)
		expect(t, "being written", []bool{true, false})([]bool{stale[0].Writing, stale[1].Writing}, nil)
		if _, err := store.Rebuild(ctx, stale); err == nil {
			t.Error("a day was rolled up while it was being written")
		}
	})
}

func TestAQueryEndsWithItsContext(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		endless := "range(1000000000000000) AS numbers(number)"
		if store.Shared() {
			endless = "system.numbers"
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := store.Rows(ctx, endless, "number % 7 = 1"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("an endless query gives %v", err)
		}
		must(t, store.Ping(t.Context()))
	})
}
