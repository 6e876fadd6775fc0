package freshness

import (
	"sync"
	"time"
)

// Trouble is what keeps a running stage from its work. It is empty while there is none.
type Trouble string

const (
	// Stuck is a stage that has clicks waiting, and has passed none on for stuckAfter.
	Stuck Trouble = "stuck"
	// Dropping is a stage that has lost a click within droppingFor.
	Dropping Trouble = "dropping"
)

const (
	stuckAfter  = 30 * time.Second
	droppingFor = 10 * time.Second
)

// watch finds trouble by comparing each backlog of a stage with the one before.
type watch struct {
	mu                 sync.Mutex
	last               Backlog
	movedAt, droppedAt time.Time
}

func (w *watch) trouble(b Backlog, now time.Time) Trouble {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b.Bytes+b.Clicks == 0 || b.Passed != w.last.Passed || !b.Through.Equal(w.last.Through) {
		w.movedAt = now
	}
	if b.Dropped > w.last.Dropped {
		w.droppedAt = now
	}
	w.last = b
	switch {
	case now.Sub(w.droppedAt) < droppingFor:
		return Dropping
	case now.Sub(w.movedAt) >= stuckAfter:
		return Stuck
	}
	return ""
}
