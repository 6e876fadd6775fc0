package stats

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// slowView is the time from which an answer is worth rolling its view up for.
	slowView = 50 * time.Millisecond
	noteTime = 2 * time.Second
)

// noteView tells the click store that a view is in use. One that was too slow to be waited for needs rollups most, so
// this outlasts the request's context.
func (s *Service) noteView(ctx context.Context, v *view) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTime)
	defer cancel()
	slow := time.Since(v.now) >= slowView
	for _, q := range []*clickstore.Query{&v.query, v.compared} {
		if q != nil && q.From.Before(q.To) {
			// The answer stands without it, even on a full disk, and the next slow one tries again.
			_ = s.clicks.Viewed(ctx, *q, slow)
		}
	}
}
