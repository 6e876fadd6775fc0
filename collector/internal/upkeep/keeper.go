// Package upkeep does the click store's background work: links' totals, erasure, retention and rollups.
//
// It keeps no state that a crash could lose. The days that are not yet rolled up are its queue, and a day is rolled up
// only after everything else has been done for it.
package upkeep

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retry"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// Clicks is the click store.
type Clicks interface {
	StaleDays(ctx context.Context) ([]stats.StaleDay, error)
	Tallies(ctx context.Context, workspace int64, changed []time.Time, horizon time.Time) (map[int64]link.Tally, error)
	Usage(ctx context.Context) (stats.Usage, error)
	EraseLinks(ctx context.Context, links []int64) error
	EraseBefore(ctx context.Context, horizon time.Time) error
	Rebuild(ctx context.Context, days []stats.StaleDay) (int, error)
	Outdated(ctx context.Context) ([]int64, error)
	Discard(ctx context.Context, builds []int64) error
}

// Links is the link store.
type Links interface {
	SetClicks(ctx context.Context, counts map[int64]link.Tally) error
	PurgedSince(ctx context.Context, since time.Time) ([]int64, error)
	PurgedAmong(ctx context.Context, ids []int64) ([]int64, error)
	Horizon(ctx context.Context, now time.Time) (time.Time, error)
}

const (
	// Each job rests for a multiple of the time that it worked, which bounds its share of a core under load.
	recountRest = 15
	rebuildRest = 3
	longestRest = 30 * time.Second
	// A failure that lasts is logged this often.
	logEvery = 30 * time.Second
)

// Keeper does the upkeep of one click store.
type Keeper struct {
	log       *slog.Logger
	recounter recounter
	tidier    tidier
}

// New returns a keeper that assumes nothing about the work of earlier ones.
func New(clicks Clicks, links Links, log *slog.Logger) *Keeper {
	counted := &handover{}
	return &Keeper{
		log:       log,
		recounter: recounter{clicks: clicks, links: links, counted: counted},
		tidier:    tidier{clicks: clicks, links: links, counted: counted},
	}
}

// Run works until ctx ends. Recounts run on their own, so that a long erasure or rebuild does not hold them up.
func (k *Keeper) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	jobs.Go(func() { k.repeat(ctx, "recount links", recountRest, k.recounter.round) })
	jobs.Go(func() { k.repeat(ctx, "tidy the click store", rebuildRest, k.tidier.round) })
	jobs.Wait()
}

// CatchUp does at once what Run would do in time, and reports how many days it has rolled up.
func (k *Keeper) CatchUp(ctx context.Context, progress func(done, total int)) error {
	now := time.Now()
	if err := k.recounter.round(ctx, now); err != nil {
		return err
	}
	days, err := k.tidier.erase(ctx, now, func(day stats.StaleDay) bool { return day.Settled })
	for done := 0; err == nil && done < len(days); {
		var taken int
		taken, err = k.tidier.clicks.Rebuild(ctx, days[done:])
		done += taken
		progress(done, len(days))
	}
	return err
}

func (k *Keeper) repeat(ctx context.Context, name string, rest time.Duration, round func(context.Context, time.Time) error) {
	var logged time.Time
	for {
		began := time.Now()
		if err := round(ctx, began); err != nil && ctx.Err() == nil && began.Sub(logged) > logEvery {
			logged = began
			k.log.Warn("cannot "+name+"; will try again", "error", err)
		}
		if !retry.Sleep(ctx, min(max(rest*time.Since(began), time.Second), longestRest)) {
			return
		}
	}
}
