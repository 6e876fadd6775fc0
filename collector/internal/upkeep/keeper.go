// Package upkeep does the click store's background work: links' totals, erasure, retention, and the rollups of days and views.
//
// It keeps no state that a crash could lose. The days that are not yet rolled up are its queue, and a day is rolled up
// only after everything else has been done for it.
package upkeep

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// Clicks is the click store.
type Clicks interface {
	StaleDays(ctx context.Context) ([]clickstore.StaleDay, error)
	Tallies(ctx context.Context, workspace int64, changed []time.Time, horizon time.Time) (map[int64]clickstore.Tally, error)
	Usage(ctx context.Context) (clickstore.Usage, error)
	EraseLinks(ctx context.Context, links []int64) error
	EraseBefore(ctx context.Context, horizon time.Time) error
	Rebuild(ctx context.Context, days []clickstore.StaleDay) (int, error)
	Outdated(ctx context.Context) ([]int64, error)
	Discard(ctx context.Context, builds []int64) error
	NoteMerges(ctx context.Context) error

	Breakdown(ctx context.Context, q clickstore.Query, g clickstore.Grouping) ([]clickstore.Group, error)
	ScopeUses(ctx context.Context) ([]clickstore.ScopeUse, error)
	UsedScope(ctx context.Context, use clickstore.ScopeUse) (clickstore.Scope, bool, error)
	ScopeSizes(ctx context.Context) (map[int64]int64, error)
	BuildScope(ctx context.Context, scope clickstore.Scope, from time.Time, quiet time.Duration) (int, error)
	Evict(ctx context.Context, keys []int64) error
}

// Links is the link store.
type Links interface {
	SetClicks(ctx context.Context, counts map[int64]link.Tally) error
	PurgedSince(ctx context.Context, since time.Time) ([]int64, error)
	MarkErased(ctx context.Context, purgedBefore time.Time) error
	PurgedAmong(ctx context.Context, ids []int64) ([]int64, error)
	Horizon(ctx context.Context, now time.Time) (retention.Horizon, error)
	Reports(ctx context.Context, workspace int64) ([]account.Report, error)
	LinkIDsTagged(ctx context.Context, workspace int64, tags []string) ([]int64, error)
}

// Keeper does the upkeep of one click store.
type Keeper struct {
	recounter recounter
	tidier    tidier
	scoper    scoper
}

// New returns a keeper that assumes nothing about the work of earlier ones.
func New(clicks Clicks, links Links) *Keeper {
	counted := &handover{}
	return &Keeper{
		recounter: recounter{clicks: clicks, links: links, counted: counted},
		tidier:    tidier{clicks: clicks, links: links, counted: counted},
		scoper:    scoper{clicks: clicks, ahead: forecast{clicks: clicks, links: links, fewestClicks: fewestClicks}, refused: map[int64]time.Time{}},
	}
}

// Jobs returns the keeper's work. Recounts are a job of their own, so that a long erasure or rebuild does not hold them up.
func (k *Keeper) Jobs() []jobs.Job {
	return []jobs.Job{
		{Name: "link_totals", Every: time.Second, Rest: 15, Run: k.recounter.round},
		{Name: "rollups", Every: time.Second, Rest: 3, Run: k.tidier.round},
		{Name: "views", Every: 3 * time.Second, Rest: 1, Run: k.scoper.round},
	}
}

// CatchUp does at once what the jobs would do in time, and reports how many days it has rolled up.
func (k *Keeper) CatchUp(ctx context.Context, progress func(done, total int)) error {
	now := time.Now()
	if err := k.recounter.round(ctx, now); err != nil {
		return err
	}
	days, err := k.tidier.erase(ctx, now, func(day clickstore.StaleDay) bool { return !day.Writing })
	for done := 0; err == nil && done < len(days); {
		var taken int
		taken, err = k.tidier.clicks.Rebuild(ctx, days[done:])
		done += taken
		progress(done, len(days))
	}
	return err
}
