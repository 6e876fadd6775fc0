package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
)

// linkJobs returns the upkeep of links.
func (n *node) linkJobs() []jobs.Job {
	return []jobs.Job{{Name: "search_index", Every: time.Minute, Run: n.store.ReindexAccents}}
}

// startLimitCounter runs beside the API, where limits are set, so that they are counted while no collector runs too.
func (n *node) startLimitCounter() {
	limits := &link.LimitCounter{
		Links: n.store,
		AsOf: func(ctx context.Context) (time.Time, error) {
			health, err := n.monitor.Health(ctx)
			return health.AsOf, err
		},
		People: func(ctx context.Context, l link.Link, exceptRule string, before time.Time) (link.Tally, error) {
			people, err := n.clicks.LinkTally(ctx, l.Workspace, l.ID, exceptRule, before)
			return link.Tally(people), err
		},
	}
	n.startJobs("limits", func() []jobs.Job {
		// Visitors wait for this job, so it runs often.
		return []jobs.Job{{Name: "click_limits", Every: 500 * time.Millisecond, Run: limits.Run}}
	})
}
