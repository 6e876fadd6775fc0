package stats

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Summary is the totals of a request.
type Summary struct {
	clickstore.Totals
	// Selected counts the request's own traffic, as its series and breakdowns do.
	Selected clickstore.Counts
	Period   Period
	// AsOf is a time before which every click is counted.
	AsOf time.Time
	// Compared is nil unless the request asks for a comparison.
	Compared *Summary
}

// Summary counts the people and bots that a request selects.
func (s *Service) Summary(ctx context.Context, req Request) (Summary, error) {
	return answer(ctx, s, req, s.summary)
}

func (s *Service) summary(ctx context.Context, v *view) (Summary, error) {
	// Asked before the count, so that the count holds at least what AsOf promises.
	health, err := s.pipeline.Health(ctx)
	if err != nil {
		return Summary{}, err
	}
	total := func(q clickstore.Query) (summary Summary, err error) {
		zone := v.period.Zone
		summary = Summary{Period: Period{From: q.From.In(zone), To: q.To.In(zone), Zone: zone}, AsOf: health.AsOf}
		if !summary.Period.empty() {
			summary.Totals, summary.Selected, err = s.totals(ctx, q)
		}
		return summary, err
	}
	summary, err := total(v.query)
	if err != nil || v.compared == nil {
		return summary, err
	}
	compared, err := total(*v.compared)
	summary.Compared = &compared
	return summary, err
}

func (s *Service) totals(ctx context.Context, q clickstore.Query) (totals clickstore.Totals, selected clickstore.Counts, err error) {
	totals, err = s.clicks.Totals(ctx, q)
	if err != nil || q.Traffic == clickstore.Human {
		return totals, totals.Counts, err
	}
	// People and bots cannot just be added up, since one visitor may be both.
	whole, err := s.clicks.Series(ctx, q, []time.Time{q.From, q.To})
	if err != nil {
		return totals, selected, err
	}
	return totals, whole[0], nil
}
