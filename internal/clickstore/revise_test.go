package clickstore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// revise changes the verdicts of clicks, among them erased ones, and then replays them as they first came.
func (h history) revise() {
	var asInserted []clickstore.Click
	for range 40 {
		asInserted = append(asInserted, pick(h.dice, h.made...))
	}
	for range 2 {
		var revised []clickstore.Click
		done := map[clickKey]bool{}
		for _, c := range asInserted[:20+h.IntN(20)] {
			// Its other fields are drawn anew too, and must not be stored.
			r := h.click(c.Time)
			r.Workspace, r.Link, r.ID, r.Revision = c.Workspace, c.Link, c.ID, h.text()
			if h.IntN(2) == 0 {
				r.Bot, r.BotReason = fmt.Sprint("a new bot ", h.IntN(1000)), "scanner"
			}
			revised = append(revised, r)
			if stored, ok := h.model.clicks[keyOf(&r)]; ok && !done[keyOf(&r)] {
				stored.Bot, stored.BotReason, stored.Signs, stored.Revision = r.Bot, r.BotReason, r.Signs, r.Revision
				h.model.clicks[keyOf(&r)], done[keyOf(&r)] = stored, true
			}
		}
		must(h.t, h.store.Revise(h.t.Context(), revised))
		h.compareSelection()
	}
	h.insert(asInserted)
	h.compareSelection()
}

func (h history) compareSelection() {
	h.t.Helper()
	sel := clickstore.Selection{Query: clickstore.Query{Workspace: 1, From: start.Add(-day), To: start.Add(randomDays * day), Traffic: clickstore.All}}
	expect(h.t, "every click", h.model.matching(sel.Query))(streamed(h.t.Context(), h.store, sel.Query))
	sel.Signs, sel.ConvertedBots = pick(h.dice, 0, sign.Marked), h.IntN(3) == 0
	for range h.IntN(2) * 20 {
		sel.Visitors = append(sel.Visitors, pick(h.dice, h.made...).Visitor)
	}
	want := slices.DeleteFunc(h.model.matching(sel.Query), func(c clickstore.Click) bool {
		converted := false
		for _, v := range h.model.conversions {
			converted = converted || (clickKey{v.Workspace, v.Link, v.ClickTime.UnixMilli(), v.ClickID}) == keyOf(&c)
		}
		converted = converted && (c.Bot != "" || c.Signs.Has(sign.MarkedPerson))
		return (sel.Signs != 0 && !c.Signs.Has(sel.Signs)) || (sel.ConvertedBots && !converted) || (sel.Visitors != nil && !slices.Contains(sel.Visitors, c.Visitor))
	})
	var got []clickstore.Click
	err := h.store.EachSelected(h.t.Context(), sel, func(c *clickstore.Click) error {
		got = append(got, *c)
		return nil
	})
	expect(h.t, fmt.Sprintf("the selection %+v", sel), want)(got, err)
	people, bots, err := h.store.CountSelected(h.t.Context(), sel)
	expect(h.t, "its count", int64(len(want)))(people+bots, err)
	expect(h.t, "its people", int64(len(slices.DeleteFunc(want, func(c clickstore.Click) bool { return c.Bot != "" }))))(people, err)
}

func TestChangedVerdictsReachEveryAnswerAndOutlastReplays(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		h := history{t, store, newModel(), &dice{Rand: rand.New(rand.NewPCG(7, 1))}}
		h.insert(h.batch(200, false))
		h.convert(h.conversions(h.made, 40))
		for _, step := range []func(){h.rebuild, h.revise, h.rebuild, h.purge, h.revise} {
			step()
			h.compare()
		}
	})
}

func TestADayWaitsToBeJudgedAgainAfterEveryWrite(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		waiting := func(want int) []clickstore.UnjudgedDay {
			t.Helper()
			days, err := store.UnjudgedDays(ctx)
			expect(t, "unjudged days", want)(len(days), err)
			return days
		}
		clicks := []clickstore.Click{{Workspace: 1, Link: 1, ID: 5, Time: start.Add(92 * time.Second)}, {Workspace: 1, Link: 1, ID: 6, Time: start.Add(day)}}
		must(t, store.Insert(ctx, clicks))
		days := waiting(2)
		expect(t, "slices", []clickstore.Slice{{Start: start.Add(90 * time.Second), Rows: 1, Digest: 5}})(store.Slices(ctx, days[0].Day))
		must(t, store.Revise(ctx, clicks[:1]))
		must(t, store.SetJudged(ctx, days))
		must(t, store.SetJudged(ctx, waiting(1)))
		waiting(0)
	})
}

func TestAVisitIsReadOnceAsItStandsWhateverAReplaySaid(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		c := clickstore.Click{Workspace: 1, Link: 2, ID: 3, Time: start, Visitor: 4, Device: "tablet", Signs: sign.Inspected}
		replay := c
		replay.Visitor = 5
		must(t, store.Insert(ctx, []clickstore.Click{c}))
		c.Bot, c.Signs, c.Revision = "Link scanner", sign.Inspected|sign.Sweep, "{}"
		must(t, store.Revise(ctx, []clickstore.Click{c}))
		must(t, store.Insert(ctx, []clickstore.Click{replay}))
		must(t, store.AddConversions(ctx, []clickstore.Conversion{{ID: 1, Workspace: 1, Link: 2, ClickID: 3, ClickTime: start, Time: start}}))
		q := clickstore.Query{Workspace: 1, From: start, To: start.Add(day)}
		for visitor, want := range map[uint64][]clickstore.Visit{
			4: {{Visitor: 4, ID: 3, Link: 2, Millis: start.UnixMilli(), Signs: c.Signs, Revision: "{}", Handheld: true, IsBot: true, Converted: true}},
			5: nil,
		} {
			var got []clickstore.Visit
			err := store.EachVisit(ctx, clickstore.Visits{Visitors: []uint64{visitor}, Whole: q}, func(v *clickstore.Visit) error {
				v.Client = ""
				got = append(got, *v)
				return nil
			})
			expect(t, "visits", want)(got, err)
		}
	})
}
