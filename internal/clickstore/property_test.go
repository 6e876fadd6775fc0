package clickstore_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

var seeds = flag.Uint64("seeds", 2, "how many random histories the property test runs")

// Every store is given the same history from the same seed, so agreeing with the plain count they agree with each other.
func TestAnswersMatchAPlainCountThroughAnyHistory(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			eachStore(t, func(t *testing.T, store *clickstore.Store) {
				if seed%2 == 1 && !store.Shared() {
					store = store.WithDimensionsAtOnce(9)
				}
				h := history{t, store, newModel(), &dice{Rand: rand.New(rand.NewPCG(seed, 1))}}
				h.insert(h.batch(400, false))
				h.convert(h.conversions(h.made, 40))
				h.views = []clickstore.Query{h.view(), h.view(), {Workspace: 1, Links: []clickstore.LinkSet{{IDs: []int64{2}}}}}
				h.rebuild()
				h.compare()
				h.buildScopes()
				h.comparePage()
				steps := []func(){h.evict, h.convertLate, h.late, h.replay, h.revise, h.convertEarly, h.unconvert, h.purge, h.expire, h.crash, h.overtake, h.rebuild, h.rebuild, h.discard}
				for _, i := range h.Perm(len(steps)) {
					steps[i]()
					// Two seeds in a row check each step in both ways.
					if (uint64(i)+seed)%2 == 0 {
						h.compare()
					} else {
						h.comparePage()
					}
				}
			})
		})
	}
}

type history struct {
	t     *testing.T
	store *clickstore.Store
	model *model
	*dice
}

func (h history) insert(clicks []clickstore.Click) {
	want := make([]bool, len(clicks))
	for i := range clicks {
		_, want[i] = h.model.clicks[keyOf(&clicks[i])]
	}
	expect(h.t, "stored", want)(h.store.Stored(h.t.Context(), clicks))
	must(h.t, h.store.Insert(h.t.Context(), clicks))
	h.model.insert(clicks)
}

func (h history) convert(conversions []clickstore.Conversion) {
	must(h.t, h.store.AddConversions(h.t.Context(), conversions))
	h.model.convert(conversions)
}

func (h history) late() { h.insert(h.batch(60, true)) }

func (h history) replay() { h.insert(h.made[h.IntN(len(h.made)-3):][:3]) }

func (h history) convertEarly() {
	clicks := h.batch(30, true)
	h.convert(h.conversions(clicks, 15))
	h.rebuild()
	h.compare()
	h.insert(clicks)
}

// convertLate adds conversions to days that are rolled up, and then lets the credits and the scopes catch up in turn.
func (h history) convertLate() {
	h.buildScopes()
	h.convert(h.conversions(h.made, 6))
	h.comparePage()
	h.discard()
	h.convert(h.conversions(h.made, 6))
	h.compare()
	h.rebuild()
	h.comparePage()
	h.buildScopes()
}

func (h history) buildScopes() {
	h.rebuild()
	for _, q := range h.views {
		buildScope(h.t, h.store, q, start.Add(time.Duration(h.IntN(2))*day))
	}
}

func (h history) evict() {
	must(h.t, h.store.Evict(h.t.Context(), []int64{clickstore.ScopeOf(h.views[0]).Key()}))
	h.discard()
}

// unconvert erases a few conversions, each twice.
func (h history) unconvert() {
	stored := slices.SortedFunc(maps.Values(h.model.conversions), func(a, b clickstore.Conversion) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Workspace, b.Workspace))
	})
	for _, c := range stored[:min(len(stored), 3)] {
		must(h.t, errors.Join(h.store.EraseConversion(h.t.Context(), c), h.store.EraseConversion(h.t.Context(), c)))
		delete(h.model.conversions, conversionKey{c.Workspace, c.ID})
	}
}

func (h history) purge() {
	links := []int64{h.link(), h.link(), 999}
	h.model.erase(func(link int64, _ time.Time) bool { return slices.Contains(links, link) })
	// Hidden links are as good as erased, with or without rollups.
	hiding := h
	hiding.store = h.store.Hiding(func(context.Context) ([]int64, error) { return links, nil })
	for range 2 {
		hiding.compareAnswers()
		hiding.compareAnswers()
		hiding.comparePage()
		h.rebuild()
	}
	must(h.t, h.store.EraseLinks(h.t.Context(), links))
}

func (h history) expire() {
	horizon := start.Add(time.Duration(h.IntN(2)) * day)
	must(h.t, h.store.EraseBefore(h.t.Context(), horizon))
	h.model.erase(func(_ int64, at time.Time) bool { return at.Before(horizon) })
}

func (h history) rebuild() { rollUp(h.t, h.store) }

// crash looks at a day before each statement of a rebuild, which is what a crash there would leave. One rebuild then
// dies just before it would publish its rows, the next half way, and a third gets through.
func (h history) crash() {
	h.late()
	ctx, stale := h.t.Context(), staleDays(h.t, h.store)[:1]
	q := clickstore.Query{Workspace: stale[0].Workspace, From: stale[0].Start, To: stale[0].Start.Add(day)}
	statements := 0
	look := func() {
		if !slices.ContainsFunc(staleDays(h.t, h.store), func(d clickstore.StaleDay) bool {
			return d.Workspace == q.Workspace && d.Start.Equal(q.From) && d.Stamp == stale[0].Stamp
		}) {
			h.t.Fatalf("after a crash at statement %d the day should still be stale", statements)
		}
		expect(h.t, "totals after a crash", h.model.totals(q))(h.store.Totals(ctx, q))
	}
	for _, dies := range []func(sql string) bool{
		func(sql string) bool {
			look()
			return statements > 1 && strings.HasPrefix(sql, "INSERT INTO builds")
		},
		func(string) bool { return statements == 3 },
	} {
		statements = 0
		_, err := h.store.BeforeExec(func(sql string) error {
			if statements++; dies(sql) {
				return context.Canceled
			}
			return nil
		}).Rebuild(ctx, stale)
		expect(h.t, "the rebuild reports its crash", true)(errors.Is(err, context.Canceled), nil)
	}
	look()
	expect(h.t, "days rebuilt", 1)(h.store.Rebuild(ctx, stale))
	expect(h.t, "totals after crashes and a rebuild", h.model.totals(q))(h.store.Totals(ctx, q))
}

// overtake writes to a day while it is being rebuilt, and has two builders finish another.
func (h history) overtake() {
	clicks := h.batch(40, true)
	h.insert(clicks[:20])
	stale := staleDays(h.t, h.store)
	expect(h.t, "days rebuilt", 1)(h.store.Rebuild(h.t.Context(), stale[:1]))
	expect(h.t, "days rebuilt", 1)(h.store.Rebuild(h.t.Context(), stale[:1]))
	h.compare()
	h.insert(clicks[20:])
	expect(h.t, "days rebuilt", 1)(h.store.Rebuild(h.t.Context(), stale[len(stale)-1:]))
}

func (h history) discard() {
	must(h.t, h.store.NoteMerges(h.t.Context()))
	builds, err := h.store.Outdated(h.t.Context())
	must(h.t, err)
	must(h.t, h.store.Discard(h.t.Context(), builds))
	expect(h.t, "outdated builds", []int64(nil))(h.store.Outdated(h.t.Context()))
}

// compare asks a random query in every way, and counts the links of its workspace as upkeep does.
func (h history) compare() {
	h.t.Helper()
	q := h.compareAnswers()
	changed, horizon := []time.Time{h.instant().Truncate(day)}, pick(h.dice, time.Time{}, start.Add(day))
	expect(h.t, "tallies", h.model.tallies(q.Workspace, changed, horizon))(h.store.Tallies(h.t.Context(), q.Workspace, changed, horizon))
}

// comparePage asks for a view that may be rolled up, or for a new one, with only some of the measures.
func (h history) comparePage() {
	h.t.Helper()
	q, edges := h.query()
	view := pick(h.dice, append(slices.Clip(h.views), h.view(), clickstore.Query{Workspace: 1, Links: []clickstore.LinkSet{{IDs: []int64{1, 2, 3}}}})...)
	q.Workspace, q.Filters, q.Links = view.Workspace, view.Filters, view.Links
	q.Omit = clickstore.Omitted{Visitors: h.IntN(3) > 0, Conversions: h.IntN(3) == 0}
	h.compareQuery(q, edges)
	for range 2 {
		g := h.pageGrouping()
		expect(h.t, fmt.Sprintf("breakdown %+v of %+v", g, q), h.model.breakdown(q, g))(h.store.Breakdown(h.t.Context(), q, g))
	}
}

func (h history) compareAnswers() clickstore.Query {
	h.t.Helper()
	q, edges := h.query()
	h.compareQuery(q, edges)
	h.compareList(q)
	return q
}

func (h history) compareQuery(q clickstore.Query, edges []time.Time) {
	t, ctx := h.t, h.t.Context()
	t.Helper()
	about := func(what string) string { return fmt.Sprintf("%s of %+v", what, q) }
	clicks := h.model.matching(q)
	expect(t, about("totals"), h.model.totals(q))(h.store.Totals(ctx, q))

	series := h.model.series(q, edges)
	for i := range series {
		series[i] = without(q.Omit, series[i])
	}
	expect(t, about("series"), series)(h.store.Series(ctx, q, edges))
	volume := make([]int64, len(series))
	var inBuckets, inGroups int64
	for i, bucket := range series {
		volume[i] = bucket.Clicks
		inBuckets += bucket.Clicks
	}
	expect(t, about("volume"), volume)(h.store.Volume(ctx, q, edges))
	expect(t, about("volume by link"), h.model.volumeByLink(q, edges))(h.store.VolumeByLink(ctx, q, edges))

	events := h.grouping()
	events.By = clickstore.ByEvent
	for _, g := range []clickstore.Grouping{h.grouping(), events, {By: h.dimension(), Limit: 100}} {
		inGroups = 0
		for _, group := range expect(t, about(fmt.Sprintf("breakdown %+v", g)), h.model.breakdown(q, g))(h.store.Breakdown(ctx, q, g)) {
			inGroups += group.Clicks
		}
	}
	if total := int64(len(clicks)); inBuckets != total || inGroups != total {
		t.Fatalf("%s: %d in buckets and %d in groups, want %d", about("clicks"), inBuckets, inGroups, total)
	}
}

// compareList reads the clicks themselves, on which no rollup and no omitted measure has any bearing.
func (h history) compareList(q clickstore.Query) {
	t, ctx, clicks := h.t, h.t.Context(), h.model.matching(q)
	t.Helper()
	about := func(what string) string { return fmt.Sprintf("%s of %+v", what, q) }
	switch h.IntN(2) {
	case 0:
		expect(t, about("stream"), clicks)(streamed(ctx, h.store, q))
	default:
		slices.Reverse(clicks)
		var after clickstore.Position
		if skip := h.IntN(len(clicks) + 1); skip > 0 {
			last := clicks[skip-1]
			after, clicks = clickstore.Position{Time: last.Time, Link: last.Link, ID: last.ID}, clicks[skip:]
		}
		expect(t, about("list"), clicks[:min(len(clicks), 50)])(h.store.Clicks(ctx, q, after, 50))
	}
}
