package upkeep

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/retention"
)

const (
	// A day is rolled up once it is over and has been quiet for this long, so an import does not rebuild it for each batch.
	quietBeforeRebuild = 5 * time.Second
	// rebuildsFor is how long one round goes on rebuilding.
	rebuildsFor = time.Second

	// A collector may store a click just after its link was purged and erased. So the link is erased again this often
	// while its purge is recent, and answers hide it for as long. A click that comes later still is found by the recount.
	eraseAgainEvery = 30 * time.Second
	purgeIsRecent   = 10 * time.Minute

	// A build is deleted once two sweeps in a row find it outdated. No query or rebuild lasts from one to the next.
	sweepEvery = 2 * clickstore.TimeLimit
)

// tidier erases what must go, and then rolls up the days that have been recounted.
type tidier struct {
	clicks  Clicks
	links   Links
	counted *handover

	// doomed are links that wait to be erased, and erased the recently purged ones that were.
	doomed, erased map[int64]bool
	// purgesSince is zero until every link that was ever purged has been erased.
	purgesSince, erasedAgain time.Time
	horizon                  retention.Horizon

	// last is the day that was last rebuilt, or could not be. The days after it go first, so that none waits for ever
	// behind one that fails, or behind those that late conversions keep putting out of date.
	last  clickstore.StaleDay
	swept time.Time
	// unchanged holds since when the clicks of each stale day have been as they are.
	unchanged map[clickState]time.Time
	outdated  map[int64]bool
}

// clickState is the clicks of one day at one time.
type clickState struct{ workspace, start, stamp int64 }

func (t *tidier) round(ctx context.Context, now time.Time) error {
	unchanged := map[clickState]time.Time{}
	days, err := t.erase(ctx, now, func(day clickstore.StaleDay) bool {
		// A steady flow of late conversions must not keep a day's clicks from being rolled up.
		state := clickState{day.Workspace, day.Start.Unix(), day.ClickStamp}
		unchanged[state] = cmp.Or(t.unchanged[state], now)
		quiet := day.Quiet >= quietBeforeRebuild || (day.Clicks && now.Sub(unchanged[state]) >= quietBeforeRebuild)
		return !day.Writing && quiet && now.Sub(day.Start) >= 24*time.Hour
	})
	if len(unchanged) > 0 {
		t.unchanged = unchanged
	}
	if err != nil {
		return err
	}
	return errors.Join(t.rebuild(ctx, days), t.sweep(ctx, now))
}

// erase removes purged links and expired days, and returns the recounted days that are ready to be rolled up.
func (t *tidier) erase(ctx context.Context, now time.Time, ready func(clickstore.StaleDay) bool) ([]clickstore.StaleDay, error) {
	counted := t.counted.take()
	if err := t.erasePurged(ctx, now, counted.purged); err != nil {
		return nil, err
	}
	var days []clickstore.StaleDay
	expired := counted.horizon.Start.After(t.horizon.Start)
	for _, day := range counted.days {
		if ready(day) {
			// A collector that had not yet seen the horizon move may have stored clicks that are past retention.
			days, expired = append(days, day), expired || counted.horizon.Expired(day.Start)
		}
	}
	if expired {
		if err := t.clicks.EraseBefore(ctx, counted.horizon.Start); err != nil {
			return nil, err
		}
		t.horizon = counted.horizon
	}
	return days, nil
}

func (t *tidier) erasePurged(ctx context.Context, now time.Time, found []int64) error {
	if t.doomed == nil {
		t.doomed = map[int64]bool{}
	}
	for _, id := range found {
		t.doomed[id] = true
	}
	recent, err := t.links.PurgedSince(ctx, t.purgesSince)
	if err != nil {
		return err
	}
	again := now.Sub(t.erasedAgain) >= eraseAgainEvery
	if again {
		t.erased, t.erasedAgain = map[int64]bool{}, now
	}
	for _, id := range recent {
		if !t.erased[id] {
			t.doomed[id] = true
		}
	}
	if err := t.clicks.EraseLinks(ctx, slices.Sorted(maps.Keys(t.doomed))); err != nil {
		return err
	}
	maps.Copy(t.erased, t.doomed)
	t.doomed, t.purgesSince = nil, now.Add(-purgeIsRecent)
	if again {
		return t.links.MarkErased(ctx, t.purgesSince)
	}
	return nil
}

func (t *tidier) rebuild(ctx context.Context, days []clickstore.StaleDay) error {
	if i := slices.IndexFunc(days, func(day clickstore.StaleDay) bool {
		return cmp.Or(cmp.Compare(day.Workspace, t.last.Workspace), day.Start.Compare(t.last.Start)) > 0
	}); i >= 0 {
		days = slices.Concat(days[i:], days[:i])
	}
	for began := time.Now(); len(days) > 0 && time.Since(began) < rebuildsFor; {
		taken, err := t.clicks.Rebuild(ctx, days)
		if t.last = days[taken-1]; err != nil {
			return err
		}
		days = days[taken:]
	}
	return nil
}

func (t *tidier) sweep(ctx context.Context, now time.Time) error {
	if now.Sub(t.swept) < sweepEvery {
		return nil
	}
	builds, err := t.clicks.Outdated(ctx)
	if err != nil {
		return err
	}
	before := t.outdated
	// The round may have begun long ago, and the next sweep must be a full interval after this list was made.
	t.outdated, t.swept = map[int64]bool{}, time.Now()
	for _, build := range builds {
		t.outdated[build] = true
	}
	builds = slices.DeleteFunc(builds, func(build int64) bool { return !before[build] })
	return errors.Join(t.clicks.Discard(ctx, builds), t.clicks.NoteMerges(ctx))
}
