package deadlink

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

// hosts lets one request at a time go to each host, with a gap after each.
type hosts struct {
	gap time.Duration

	mu     sync.Mutex
	byName map[string]*host
}

type host struct {
	// turn is held during a request, and guards the times.
	turn            sync.Mutex
	next, restUntil time.Time
}

// visit runs request in the host's turn, and leaves the host alone for as long as that returns. If the host is being
// left alone now, it runs nothing and returns until when.
func (hs *hosts) visit(ctx context.Context, name string, request func() (rest time.Duration)) (restUntil time.Time) {
	hs.mu.Lock()
	h := hs.byName[name]
	if h == nil {
		h = &host{}
		hs.byName[name] = h
	}
	hs.mu.Unlock()

	h.turn.Lock()
	defer h.turn.Unlock()
	if time.Now().Before(h.restUntil) {
		return h.restUntil
	}
	retry.Sleep(ctx, time.Until(h.next))
	rest := request()
	h.next, h.restUntil = time.Now().Add(hs.gap), time.Now().Add(rest)
	return time.Time{}
}

// forgetIdle must be called while no request runs.
func (hs *hosts) forgetIdle(now time.Time) {
	maps.DeleteFunc(hs.byName, func(_ string, h *host) bool { return now.After(h.next) && now.After(h.restUntil) })
}
