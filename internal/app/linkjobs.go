package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
)

// linkJobs returns the background work on links.
func (n *node) linkJobs() []jobs.Job {
	limits := link.LimitCounter{
		Links: n.store,
		AsOf: func(ctx context.Context) (time.Time, error) {
			health, err := n.monitor.Health(ctx)
			return health.AsOf, err
		},
		People: func(ctx context.Context, l link.Link, exceptRule string) (link.Tally, error) {
			people, err := n.clicks.LinkTally(ctx, l.Workspace, l.ID, exceptRule)
			return link.Tally(people), err
		},
	}
	return []jobs.Job{
		// Visitors wait for this one, so it runs often.
		{Name: "click_limits", Every: 500 * time.Millisecond, Run: limits.Run},
		{Name: "search_index", Every: time.Minute, Run: n.store.ReindexAccents},
	}
}
