package stats

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
)

// Status says how far a workspace's numbers can be trusted.
type Status struct {
	freshness.Health
	// Lag is how far the statistics are behind the redirects.
	Lag time.Duration
	// Sample is true where the demo command made the data.
	Sample bool
}

// Status returns the state of the pipeline, and of the actor's workspace.
func (s *Service) Status(ctx context.Context, actor account.Actor) (Status, error) {
	if err := actor.Require(account.Readers); err != nil {
		return Status{}, err
	}
	health, err := s.pipeline.Health(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{Health: health, Lag: max(0, time.Since(health.AsOf))}
	status.Sample, err = s.links.HasSampleLinks(ctx, actor.Workspace)
	return status, err
}

// FirstDay returns the start of the first day on which a request has a click, or the zero time. By default it looks
// as far back as a range can.
func (s *Service) FirstDay(ctx context.Context, req Request) (time.Time, error) {
	req.From = cmp.Or(req.From, Beginning)
	return answer(ctx, s, req, func(ctx context.Context, v *view) (time.Time, error) {
		p, q := v.period, v.query
		for _, interval := range []Interval{Month, Day} {
			edges, err := p.edges(interval)
			if err != nil {
				return time.Time{}, err
			}
			clicks, err := s.clicks.Volume(ctx, q, edges)
			first := slices.IndexFunc(clicks, func(n int64) bool { return n > 0 })
			if err != nil || first < 0 {
				return time.Time{}, err
			}
			p.From, p.To = edges[first], edges[first+1]
			q.From, q.To = p.From.UTC(), p.To.UTC()
		}
		return p.From, nil
	})
}
