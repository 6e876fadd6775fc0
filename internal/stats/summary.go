package stats

import (
	"context"
	"time"
)

// Summary is the totals of a request.
type Summary struct {
	Totals
	Period Period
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
	total := func(q Query) (summary Summary, err error) {
		zone := v.period.Zone
		summary = Summary{Period: Period{From: q.From.In(zone), To: q.To.In(zone), Zone: zone}, AsOf: health.AsOf}
		if !summary.Period.empty() {
			summary.Totals, err = s.clicks.Totals(ctx, q)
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

// Rate is the share of clicks that led to at least one conversion.
func (c Counts) Rate() float64 {
	if c.Clicks == 0 {
		return 0
	}
	return float64(c.Converted) / float64(c.Clicks)
}
