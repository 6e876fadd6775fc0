package clickstore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// standIn is the attribute in which these clicks also carry their source, so that the model can count by it.
const standIn = "utm_term"

func (d *dice) referred(size int, oneDay bool) []clickstore.Click {
	clicks := d.batch(size, oneDay)
	for i := range clicks {
		c := &clicks[i]
		c.App = pick(d, "", "Instagram", "X", d.text())
		c.Referrer = pick(d, "", "", "instagram.com", "l.instagram.com", "com.instagram.android", "t.co", "t.co.uk", "google.co.uk", "mail.google.com",
			"de.mail.yahoo.com", "google.github.io", "notinstagram.com", "example.org", "m.example.org", "m.春节.cn", d.text())
		c.UTMTerm = c.Source()
		if c.Bot != "" {
			c.BotReason = pick(d, "scanner", "link_preview")
		}
	}
	return clicks
}

func TestSourcesMatchAPlainCountWithAndWithoutRollups(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		h := history{t, store, newModel(), &dice{Rand: rand.New(rand.NewPCG(3, 1))}}
		h.insert(h.referred(600, false))
		h.convert(h.conversions(h.made, 40))
		h.compareSources()
		h.rebuild()
		h.compareSources()
		h.insert(h.referred(60, true))
		h.compareSources()
		// This is how a release with other names, or with no sources, left its rollups.
		h.rebuild()
		must(t, store.Exec(t.Context(), "TRUNCATE TABLE rollups"))
		h.store = store.OfVersion(1)
		h.compareSources()
		h.rebuild()
		h.compareSources()
	})
}

func (h history) compareSources() {
	h.t.Helper()
	for _, traffic := range []clickstore.Traffic{clickstore.Human, clickstore.Bots, clickstore.All} {
		q, _ := h.query()
		q.Workspace, q.Traffic, q.Filters, q.Links = 1, traffic, nil, nil
		g := clickstore.Grouping{By: standIn, Sort: clickstore.ByVisitors, Limit: 100, Search: pick(h.dice, "", "", "GRAM")}
		want := h.model.breakdown(q, g)
		g.By = clickstore.BySource
		expect(h.t, fmt.Sprintf("sources of %+v", q), want)(h.store.Breakdown(h.t.Context(), q, g))
		h.compareNarrowedSources(q)

		values := []string{"Instagram", pick(h.dice, "", "Gmail", "example.org", "instagram.com"), h.text()}
		q.Filters = []clickstore.Filter{{Dimension: standIn, Values: values, Exclude: h.IntN(2) == 0}}
		totals := h.model.totals(q)
		q.Filters[0].Dimension = clickstore.BySource
		expect(h.t, fmt.Sprintf("totals of %+v", q), totals)(h.store.Totals(h.t.Context(), q))
	}
}

// compareNarrowedSources filters by source too, which is done on a rollup's rows, and by something else, which takes a survey.
func (h history) compareNarrowedSources(q clickstore.Query) {
	h.t.Helper()
	q.Omit.Visitors = h.IntN(3) > 0
	q.Filters = []clickstore.Filter{{Dimension: pick[clickstore.Dimension](h.dice, standIn, "os"), Values: []string{"Instagram", ""}, Exclude: h.IntN(2) == 0}}
	g := clickstore.Grouping{By: standIn, Limit: 100}
	want := h.model.breakdown(q, g)
	if g.By = clickstore.BySource; q.Filters[0].Dimension == standIn {
		q.Filters[0].Dimension = clickstore.BySource
	}
	expect(h.t, fmt.Sprintf("sources of %+v", q), want)(h.store.Breakdown(h.t.Context(), q, g))
}

func TestSourcesOfRolledUpDaysNeedNoRawClicks(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		var clicks []clickstore.Click
		for i, referrer := range []string{"instagram.com", "l.instagram.com", ""} {
			clicks = append(clicks, clickstore.Click{ID: uint64(i), Time: start, Workspace: 1, Link: 1, Visitor: 7, Referrer: referrer, App: "Instagram"})
		}
		must(t, store.Insert(t.Context(), clicks))
		rollUp(t, store)
		must(t, store.Exec(t.Context(), "TRUNCATE TABLE clicks"))
		q := clickstore.Query{Workspace: 1, From: start, To: start.Add(day)}
		expect(t, "sources", []clickstore.Group{{Value: "Instagram", Counts: clickstore.Counts{Clicks: 3, Visitors: 1}}})(
			store.Breakdown(t.Context(), q, clickstore.Grouping{By: clickstore.BySource, Limit: 9}))
	})
}

func TestEachLinksActivityMatchesAPlainCount(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		h := history{t, store, newModel(), &dice{Rand: rand.New(rand.NewPCG(4, 1))}}
		h.insert(h.referred(120, false))
		h.insert(slices.Clone(h.made[:20]))
		for range 8 {
			q, _ := h.query()
			q.Traffic = clickstore.All
			want := map[int64]clickstore.Activity{}
			for _, c := range h.model.matching(q) {
				a := want[c.Link]
				switch {
				case c.Bot == "":
					if a.People++; a.First.IsZero() {
						a.First = c.Time
					}
					a.Last = c.Time
				case c.BotReason == "scanner", c.BotReason == "security_scanner":
					a.Scanners++
				default:
					a.OtherBots++
				}
				want[c.Link] = a
			}
			expect(t, fmt.Sprintf("activity of %+v", q), want)(store.ActivityByLink(t.Context(), q))
		}
	})
}
