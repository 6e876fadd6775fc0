package upkeep

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// unusedFor is how long a scope outlasts its last view.
	unusedFor = 30 * 24 * time.Hour
	// mostScopes bounds the scopes of a workspace, since each adds work for every new day.
	mostScopes = 50
	// clicksForEachRow bounds the rows of a workspace's scopes. A row takes under 12 bytes, and so a click under 6.
	clicksForEachRow = 2
	// A scope stops growing at this part of the bound, so that its last days do not get it evicted.
	growsTo = 0.8

	// passEvery is how often all scopes are brought up to date. One that is new does not wait for that.
	passEvery = time.Minute
	// pageLoadsIn is how long a new scope waits, so that building it does not slow the page that asked for it.
	pageLoadsIn = 5 * time.Second
	// scopesFor is how long one round goes on building.
	scopesFor = 3 * time.Second
	// quietBeforeEarnings is how long a day's late conversions must have ceased before each scope sums them up again.
	// Until then its answers read the day's credits, which costs little.
	quietBeforeEarnings = 5 * time.Minute
	// refusedFor is how long a scope that did not fit is not built ahead again.
	refusedFor = 24 * time.Hour
)

// wish is a scope that is worth rolling up.
type wish struct {
	clickstore.ScopeUse
	// scope is set for a scope that is built ahead. The click store has the others.
	scope *clickstore.Scope
}

// scoper rolls up the scopes that are in use, as far as their workspace's clicks leave room, and evicts the others.
type scoper struct {
	clicks Clicks
	ahead  forecast

	// known holds the first day of each scope that had been viewed by the last pass.
	known  map[int64]time.Time
	passed time.Time
	// waiting are the scopes that this pass has not finished, the most wanted first.
	waiting []wish
	refused map[int64]time.Time
}

func (s *scoper) round(ctx context.Context, now time.Time) error {
	uses, err := s.clicks.ScopeUses(ctx)
	if err != nil {
		return err
	}
	uses = slices.DeleteFunc(uses, func(use clickstore.ScopeUse) bool {
		_, known := s.known[use.Key]
		return !known && !s.passed.IsZero() && now.Sub(use.Last) < pageLoadsIn
	})
	news := slices.ContainsFunc(uses, func(use clickstore.ScopeUse) bool {
		from, known := s.known[use.Key]
		return !known || use.From.Before(from)
	})
	due := news || now.Sub(s.passed) >= passEvery
	if !due && len(s.waiting) == 0 {
		return nil
	}
	if err := s.ahead.renew(ctx, now, news); err != nil {
		return err
	}
	// Each round makes room again, since the last one has added rows.
	growing, err := s.makeRoom(ctx, now, s.wishes(uses, now))
	if err != nil {
		return err
	}
	if due {
		s.passed, s.known = now, map[int64]time.Time{}
		for _, use := range uses {
			s.known[use.Key] = use.From
		}
	} else {
		growing = slices.DeleteFunc(growing, func(w wish) bool {
			return !slices.ContainsFunc(s.waiting, func(waiting wish) bool { return waiting.Key == w.Key })
		})
	}
	s.waiting = growing
	return s.build(ctx)
}

// wishes returns the scopes that are viewed or built ahead, the most wanted first.
func (s *scoper) wishes(uses []clickstore.ScopeUse, now time.Time) []wish {
	maps.DeleteFunc(s.refused, func(_ int64, at time.Time) bool { return now.Sub(at) > refusedFor })
	var wishes []wish
	places := map[int64]int{}
	for i, use := range uses {
		wishes, places[use.Key] = append(wishes, wish{ScopeUse: use}), i
	}
	// A scope that is built ahead counts as viewed a day ago, from the first day on.
	viewed := now.Add(-24 * time.Hour)
	for _, scope := range s.ahead.scopes {
		w := wish{clickstore.ScopeUse{Workspace: scope.Workspace, Key: scope.Key(), From: time.Unix(0, 0), Last: viewed}, &scope}
		if i, listed := places[w.Key]; listed {
			if wishes[i].Last.After(viewed) {
				w.Last = wishes[i].Last
			}
			wishes[i] = w
		} else if s.refused[w.Key].IsZero() {
			places[w.Key], wishes = len(wishes), append(wishes, w)
		}
	}
	slices.SortStableFunc(wishes, func(a, b wish) int { return b.Last.Compare(a.Last) })
	return wishes
}

// makeRoom evicts the scopes that are not wanted or do not fit, and returns those that may grow.
func (s *scoper) makeRoom(ctx context.Context, now time.Time, wishes []wish) (growing []wish, err error) {
	sizes, err := s.clicks.ScopeSizes(ctx)
	if err != nil {
		return nil, err
	}
	var evicted []int64
	rows, scopes := map[int64]int64{}, map[int64]int{}
	for _, w := range wishes {
		clicks := s.ahead.sizes[w.Workspace]
		room, taken := clicks/clicksForEachRow, rows[w.Workspace]+sizes[w.Key]
		delete(sizes, w.Key)
		if now.Sub(w.Last) > unusedFor || scopes[w.Workspace] == mostScopes || taken > room || clicks == 0 {
			evicted, s.refused[w.Key] = append(evicted, w.Key), now
			continue
		}
		rows[w.Workspace] = taken
		scopes[w.Workspace]++
		if clicks >= s.ahead.fewestClicks && float64(taken) < growsTo*float64(room) {
			growing = append(growing, w)
		}
	}
	return growing, s.clicks.Evict(ctx, slices.AppendSeq(evicted, maps.Keys(sizes)))
}

// build works on the waiting scopes for a while. One that fails waits for the next pass, so that it blocks none.
func (s *scoper) build(ctx context.Context) error {
	for began := time.Now(); len(s.waiting) > 0 && time.Since(began) < scopesFor; {
		taken, err := s.buildSome(ctx, s.waiting[0])
		if err != nil || taken == 0 {
			s.waiting = s.waiting[1:]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scoper) buildSome(ctx context.Context, w wish) (days int, err error) {
	if w.scope != nil {
		return s.clicks.BuildScope(ctx, *w.scope, w.From, quietBeforeEarnings)
	}
	scope, found, err := s.clicks.UsedScope(ctx, w.ScopeUse)
	if err != nil {
		return 0, err
	}
	if !found {
		return 0, s.clicks.Evict(ctx, []int64{w.Key})
	}
	return s.clicks.BuildScope(ctx, scope, w.From, quietBeforeEarnings)
}
