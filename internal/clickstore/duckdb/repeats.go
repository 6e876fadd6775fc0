//go:build cgo

package duckdb

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// overlapMillis covers how far out of order concurrent redirects usually reach the spool.
	overlapMillis = 20
	// mostLatest is reached only by a log whose clicks all have one time.
	mostLatest = 50_000
)

// latest holds the time of every stored click from an instant on, by id.
type latest struct {
	since int64
	times map[uint64]int64
}

// rulesOut reports whether a click is certainly not stored.
func (l *latest) rulesOut(c *clickstore.Click) bool {
	_, taken := l.times[c.ID]
	return !taken && c.Time.UnixMilli() >= l.since
}

// add notes clicks before they are stored. If storing fails, they are merely looked up when they come again.
func (l *latest) add(clicks []*clickstore.Click) {
	for _, c := range clicks {
		l.since = max(l.since, c.Time.UnixMilli()-overlapMillis)
	}
	times := map[uint64]int64{}
	keep := func(id uint64, time int64) {
		if time >= l.since {
			times[id] = max(times[id], time)
		}
	}
	for id, time := range l.times {
		keep(id, time)
	}
	for _, c := range clicks {
		keep(c.ID, c.Time.UnixMilli())
	}
	if l.times = times; len(times) > mostLatest {
		l.since, l.times = l.since+overlapMillis+1, nil
	}
}

// unstored leaves out repeats. Live clicks need no query for that.
func (e *engine) unstored(ctx context.Context, clicks []*clickstore.Click) ([]*clickstore.Click, error) {
	var suspects []*clickstore.Click
	for _, c := range clicks {
		if !e.latest.rulesOut(c) {
			suspects = append(suspects, c)
		}
	}
	stored, err := clickstore.Stored(ctx, unqueued{e}, suspects)
	if err != nil {
		return nil, err
	}
	fresh := clicks[:0]
	for _, c := range clicks {
		repeat := false
		if len(suspects) > 0 && suspects[0] == c {
			repeat, suspects, stored = stored[0], suspects[1:], stored[1:]
		}
		if !repeat {
			fresh = append(fresh, c)
		}
	}
	return fresh, nil
}
