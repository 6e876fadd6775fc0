package upkeep

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// recounted is what the last recount covered. Only those days may be rolled up, and only that horizon erased, since
// either hides from the next recount which links have changed.
type recounted struct {
	days    []clickstore.StaleDay
	horizon retention.Horizon
	// purged are links that have clicks although they were purged.
	purged []int64
}

// handover passes the last recount from the recounter to the tidier.
type handover struct {
	mu   sync.Mutex
	last recounted
}

func (h *handover) put(r recounted) {
	h.mu.Lock()
	defer h.mu.Unlock()
	r.purged = append(r.purged, h.last.purged...)
	h.last = r
}

// take returns the last recount. Each day and each purged link in it is handed over once.
func (h *handover) take() recounted {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.last
	h.last = recounted{horizon: r.horizon}
	return r
}

// recounter copies the number of people on each link into the link store, where lists sort by it.
type recounter struct {
	clicks  Clicks
	links   Links
	counted *handover

	// seen holds the stale days of the last round, with only what tells of their clicks. A day that is in it has had no click since.
	seen    map[clickstore.StaleDay]bool
	horizon retention.Horizon
	// written holds each workspace's last tallies. Most of a day's links have no new click, and need no write.
	written map[int64]map[int64]clickstore.Tally
}

func (r *recounter) round(ctx context.Context, now time.Time) error {
	horizon, err := r.links.Horizon(ctx, now)
	if err != nil {
		return err
	}
	days, err := r.clicks.StaleDays(ctx)
	if err != nil {
		return err
	}
	seen, changed, active := map[clickstore.StaleDay]bool{}, map[int64][]time.Time{}, map[int64]bool{}
	for _, day := range days {
		day.Quiet, day.Stamp, day.Conversions = 0, 0, false
		seen[day], active[day.Workspace] = true, true
		if day.Clicks && !r.seen[day] {
			changed[day.Workspace] = append(changed[day.Workspace], day.Start)
		}
	}
	if horizon.Start.After(r.horizon.Start) {
		// Retention has moved. Once the old clicks are erased nothing shows which links had any, so those are recounted first.
		usage, err := r.clicks.Usage(ctx)
		if err != nil {
			return err
		}
		for workspace := range usage.Clicks {
			changed[workspace] = append(changed[workspace], horizon.Start.AddDate(0, 0, -1))
		}
	}
	var purged []int64
	written := map[int64]map[int64]clickstore.Tally{}
	for workspace := range active {
		written[workspace] = r.written[workspace]
	}
	for workspace, starts := range changed {
		tallies, gone, err := r.recount(ctx, workspace, starts, horizon.Start)
		if err != nil {
			// Some links may have been written, so what was remembered no longer holds.
			r.written = nil
			return err
		}
		written[workspace], purged = tallies, append(purged, gone...)
	}
	r.seen, r.horizon, r.written = seen, horizon, written
	r.counted.put(recounted{days, horizon, purged})
	return nil
}

func (r *recounter) recount(ctx context.Context, workspace int64, days []time.Time, horizon time.Time) (tallies map[int64]clickstore.Tally, purged []int64, err error) {
	if tallies, err = r.clicks.Tallies(ctx, workspace, days, horizon); err != nil {
		return nil, nil, err
	}
	moved := map[int64]link.Tally{}
	for id, tally := range tallies {
		if before, known := r.written[workspace][id]; !known || before != tally {
			moved[id] = link.Tally(tally)
		}
	}
	if purged, err = r.links.PurgedAmong(ctx, slices.Collect(maps.Keys(moved))); err != nil {
		return nil, nil, err
	}
	for _, id := range purged {
		delete(tallies, id)
	}
	return tallies, purged, r.links.SetClicks(ctx, moved)
}
