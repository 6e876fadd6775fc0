package upkeep

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// sharing is a link store with one shared report, of a tag that is on some links.
type sharing struct {
	*ledger
	tagged []int64
}

func (s *sharing) Reports(context.Context, int64) ([]account.Report, error) {
	return []account.Report{{Scope: account.Scope{Tag: "spring"}}}, nil
}

func (s *sharing) LinkIDsTagged(context.Context, int64, []string) ([]int64, error) {
	return s.tagged, nil
}

// withViews stores 1,000 clicks of three days ago: 900 on link 1, and 100 on link 2 from as many cities.
func withViews(t *testing.T) (*fixture, *sharing) {
	f := newFixture(t)
	clicks := make([]clickstore.Click, 1000)
	for i := range clicks {
		clicks[i] = clickstore.Click{Workspace: 1, Link: 1, ID: uint64(i), Time: time.Now().Add(-3 * day).Truncate(day)}
		if i < 100 {
			clicks[i].Link, clicks[i].City = 2, string(rune('一'+i))
		}
	}
	f.must(f.clicks.Insert(t.Context(), clicks))
	links := &sharing{ledger: f.links}
	f.keeper = New(f.clicks, links)
	f.keeper.scoper.ahead.fewestClicks = 1000
	f.catchUp()
	return f, links
}

func ofLinks(ids ...int64) clickstore.Query {
	return clickstore.Query{Workspace: 1, From: time.Now().Add(-9 * day), To: time.Now(), Links: []clickstore.LinkSet{{IDs: ids}}}
}

// expectScopes lets the job finish a pass at some time from now, and checks which scopes are then rolled up.
func (f *fixture) expectScopes(what string, after time.Duration, want ...clickstore.Query) {
	f.Helper()
	for more := true; more; more = len(f.keeper.scoper.waiting) > 0 {
		f.must(f.keeper.scoper.round(f.Context(), time.Now().Add(after)))
	}
	var keys []int64
	for _, q := range want {
		keys = append(keys, clickstore.ScopeOf(q).Key())
	}
	sizes, err := f.clicks.ScopeSizes(f.Context())
	f.must(err)
	f.equal(what, slices.Sorted(maps.Keys(sizes)), slices.Sorted(slices.Values(keys)))
}

func TestViewsAreRolledUpWhileTheyAreWanted(t *testing.T) {
	f, links := withViews(t)
	busy, slow := ofLinks(1), ofLinks(1, 9)
	links.tagged = []int64{2, 3}
	f.expectScopes("built ahead", 0, busy, ofLinks(2, 3))

	f.must(f.clicks.Viewed(t.Context(), slow, true))
	f.expectScopes("after a slow view", pageLoadsIn, busy, ofLinks(2, 3), slow)

	links.tagged = []int64{2}
	f.expectScopes("after the report's tag has moved", time.Hour, busy, ofLinks(2), slow)
	f.expectScopes("after a month with no view", unusedFor+time.Hour, busy, ofLinks(2))
	uses, err := f.clicks.ScopeUses(t.Context())
	f.must(err)
	f.equal("views that are still recorded", len(uses), 0)
}

func TestTheViewsThatWereUsedLongestAgoMakeRoom(t *testing.T) {
	f, _ := withViews(t)
	f.keeper.scoper.ahead.made = time.Now().Add(day)
	// There is room for 500 rows, and each of these views takes about 130.
	var views []clickstore.Query
	for i := range int64(4) {
		views = append(views, ofLinks(2, 10+i))
		f.must(f.clicks.Viewed(t.Context(), views[i], true))
		time.Sleep(2 * time.Millisecond)
		f.expectScopes("rolled up", pageLoadsIn, views...)
	}
	f.expectScopes("once the last is built", pageLoadsIn+passEvery, views[1:]...)
}

func TestASmallWorkspaceGetsNoRollupsOfViews(t *testing.T) {
	f, _ := withViews(t)
	f.keeper.scoper.ahead.fewestClicks++
	f.must(f.clicks.Viewed(t.Context(), ofLinks(2), true))
	f.expectScopes("rolled up", pageLoadsIn)
}

func TestLateConversionsDoNotKeepADaysClicksFromBeingRolledUp(t *testing.T) {
	f := newFixture(t)
	f.click(2*day, clickstore.Click{Link: 1})
	for id, after := range []time.Duration{0, quietBeforeRebuild} {
		sale := clickstore.Conversion{ID: uint64(id), Workspace: 1, Link: 1, ClickTime: time.Now().Add(-2 * day), Time: time.Now()}
		f.must(f.clicks.AddConversions(t.Context(), []clickstore.Conversion{sale}))
		f.must(f.keeper.recounter.round(t.Context(), time.Now()))
		f.must(f.keeper.tidier.round(t.Context(), time.Now().Add(after)))
	}
	f.equal("stale days", f.stale(), 0)
}
