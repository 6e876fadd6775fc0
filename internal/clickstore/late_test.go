package clickstore_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestLateConversionsAreJoinedAloneAndCountedOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, at := t.Context(), start.Add(time.Hour)
		q := clickstore.Query{Workspace: 1, From: start, To: start.Add(day)}
		// Clicks 1 and 2 share their link and their millisecond.
		must(t, store.Insert(ctx, []clickstore.Click{
			{ID: 1, Workspace: 1, Link: 1, Time: at, Visitor: 1, Country: "DE"},
			{ID: 2, Workspace: 1, Link: 1, Time: at, Visitor: 2, Country: "FR"},
			{ID: 3, Workspace: 1, Link: 2, Time: at, Visitor: 3, Country: "US"},
		}))
		sale := func(id uint64, link int64, click uint64, amount int64) clickstore.Conversion {
			return clickstore.Conversion{ID: id, Workspace: 1, Link: link, ClickTime: at, ClickID: click, Time: at, Name: "sale", Amount: amount, Currency: "EUR"}
		}
		counts := func(clicks, conversions, converted, revenue int64) clickstore.Counts {
			return clickstore.Counts{Clicks: clicks, Visitors: clicks, Conversions: conversions, Converted: converted, Revenue: map[string]int64{"EUR": revenue}}
		}
		must(t, store.AddConversions(ctx, []clickstore.Conversion{sale(1, 1, 1, 10), sale(2, 2, 3, 100)}))
		if store.Shared() {
			// A server's position lies 3 s back, so anything newer counts as late too.
			time.Sleep(3100 * time.Millisecond)
		}
		rollUp(t, store)

		// The German buys again and gets a refund, and the Frenchman buys for the first time.
		late := []clickstore.Conversion{sale(3, 1, 1, 20), sale(4, 1, 1, -5), sale(5, 1, 2, 7)}
		must(t, store.AddConversions(ctx, late))
		outdated, err := store.Outdated(ctx)
		must(t, err)
		must(t, store.Discard(ctx, outdated))
		// The answers could be right with a join of the whole day, so the American's sale is taken away behind the store's back.
		must(t, store.Drop(ctx, "conversions", "id = 2"))
		expect(t, "totals", clickstore.Totals{Counts: counts(3, 4, 3, 132)})(store.Totals(ctx, q))
		expect(t, "countries", []clickstore.Group{{Value: "DE", Counts: counts(1, 2, 1, 25)}, {Value: "FR", Counts: counts(1, 1, 1, 7)}, {Value: "US", Counts: counts(1, 1, 1, 100)}})(
			store.Breakdown(ctx, q, clickstore.Grouping{By: "country", Limit: 5}))

		must(t, store.EraseConversion(ctx, late[2]))
		expect(t, "totals after an erasure, which joins the whole day", clickstore.Totals{Counts: counts(3, 2, 1, 25)})(store.Totals(ctx, q))
	})
}

func TestOnlyADaysLastCreditsAreKept(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx, q := t.Context(), fourDays(t, store)
		for id := range uint64(3) {
			rollUp(t, store)
			must(t, store.AddConversions(ctx, []clickstore.Conversion{{ID: 10 + id, Workspace: 1, Link: 2, ClickTime: start.Add(time.Hour), Time: time.Now(), Name: "signup"}}))
		}
		outdated, err := store.Outdated(ctx)
		must(t, err)
		must(t, store.Discard(ctx, outdated))
		expect(t, "the first day's credits: a sale and two signups", int64(3))(store.Rows(ctx, "credits", fmt.Sprint("day = ", clickstore.DayNumber(start))))
		totals, err := store.Totals(ctx, q)
		expect(t, "conversions and converted clicks", [2]int64{7, 5})([2]int64{totals.Conversions, totals.Converted}, err)
	})
}

func TestLateConversionsOfManyClicksAndDaysCountAsTheyDoOnceRolledUp(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		const days, joinedAlone = 40, 1000
		ctx := t.Context()
		clicks := make([]clickstore.Click, joinedAlone+100)
		for i := range clicks {
			clicks[i] = clickstore.Click{
				ID: uint64(i + 1), Workspace: 1, Link: int64(i%3 + 1), Time: start.Add(time.Duration(i%days)*day + time.Duration(i)*time.Second),
				Visitor: uint64(i + 1), Country: []string{"DE", "FR"}[i%7%2],
			}
		}
		must(t, store.Insert(ctx, clicks))
		var made uint64
		convert := func(clicks []clickstore.Click) {
			var batch []clickstore.Conversion
			for _, c := range clicks {
				made++
				batch = append(batch, clickstore.Conversion{
					ID: made, Workspace: 1, Link: c.Link, ClickTime: c.Time, ClickID: c.ID, Time: c.Time,
					Name: []string{"sale", "signup"}[made%3%2], Amount: int64(made%11) - 2, Currency: "EUR",
				})
			}
			must(t, store.AddConversions(ctx, batch))
		}
		answers := func() (all [][]clickstore.Group, _ error) {
			hiding := store.Hiding(func(context.Context) ([]int64, error) { return []int64{3}, nil })
			q := clickstore.Query{Workspace: 1, From: start.Add(time.Minute), To: start.Add(days * day)}
			sales := q
			sales.Events = []clickstore.Filter{{Dimension: clickstore.ByEvent, Values: []string{"sale"}}}
			for _, ask := range []struct {
				store *clickstore.Store
				q     clickstore.Query
				by    clickstore.Dimension
			}{{store, q, clickstore.ByEvent}, {store, sales, "country"}, {hiding, q, clickstore.ByTag}} {
				groups, err := ask.store.Breakdown(ctx, ask.q, clickstore.Grouping{By: ask.by, Limit: 5, Tags: []clickstore.Tagged{{Link: 1, Tag: "a"}, {Link: 3, Tag: "a"}}})
				if err != nil {
					return nil, err
				}
				all = append(all, groups)
			}
			return all, nil
		}
		catchUp := func() {
			if store.Shared() {
				time.Sleep(3100 * time.Millisecond)
			}
		}

		convert(clicks[500:])
		for _, late := range []int{joinedAlone, joinedAlone + 1} {
			catchUp()
			// One of the late conversions lands between a rebuild's scan and its publication.
			overtaken := store.BeforeExec(func(sql string) error {
				if strings.Contains(sql, "INSERT INTO earnings") {
					convert(clicks[:1])
				}
				return nil
			})
			expect(t, "days rebuilt", days)(overtaken.Rebuild(ctx, staleDays(t, store)))
			convert(clicks[1:late])
			got, err := answers()
			must(t, err)
			rollUp(t, store)
			expect(t, fmt.Sprint("the answers with ", late, " late clicks, once rolled up"), got)(answers())
			convert(clicks[:days])
		}
	})
}
