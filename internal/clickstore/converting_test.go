package clickstore_test

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestAConvertingVisitorCountsOnceADayAndARefundMakesNone(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		var clicks []clickstore.Click
		var conversions []clickstore.Conversion
		add := func(c clickstore.Click, after time.Duration, amounts ...int64) {
			c.Workspace, c.Link, c.ID, c.Time = 1, 1, uint64(len(clicks)+1), start.Add(after)
			clicks = append(clicks, c)
			for _, amount := range amounts {
				conversions = append(conversions, clickstore.Conversion{
					ID: uint64(len(conversions) + 1), Workspace: 1, Link: 1, ClickTime: c.Time, ClickID: c.ID, Time: c.Time, Name: "sale", Amount: amount, Currency: "EUR",
				})
			}
		}
		add(clickstore.Click{Visitor: 1, Variant: "A"}, time.Hour, 5, 5)
		add(clickstore.Click{Visitor: 1, Variant: "A"}, 2*time.Hour, 5)
		add(clickstore.Click{Visitor: 1, Variant: "A"}, day, 0)
		add(clickstore.Click{Visitor: 2, Variant: "A"}, time.Hour, 5, -5)
		add(clickstore.Click{Visitor: 3, Variant: "A"}, time.Hour, -5)
		add(clickstore.Click{Visitor: 4, Variant: "A"}, time.Hour)
		add(clickstore.Click{Visitor: 0, Variant: "A"}, time.Hour, 5)
		add(clickstore.Click{Visitor: 5, Variant: "A", Bot: "curl", BotReason: "agent"}, time.Hour, 5)
		add(clickstore.Click{Visitor: 4, Variant: "B"}, time.Hour, 5)
		must(t, store.Insert(t.Context(), clicks))
		must(t, store.Insert(t.Context(), clicks))
		must(t, store.AddConversions(t.Context(), conversions))
		for range 2 {
			q := clickstore.Query{Workspace: 1, From: start, To: start.Add(2 * day), Filters: []clickstore.Filter{{Dimension: "variant", Values: []string{"A"}}}}
			expect(t, "in both days", int64(3))(store.ConvertingVisitors(t.Context(), q))
			q.From = start.Add(90 * time.Minute)
			expect(t, "from half past one", int64(2))(store.ConvertingVisitors(t.Context(), q))
			q.Events = []clickstore.Filter{{Dimension: clickstore.ByEvent, Values: []string{"sale"}, Exclude: true}}
			expect(t, "by other events", int64(0))(store.ConvertingVisitors(t.Context(), q))
			rollUp(t, store)
		}
	})
}
