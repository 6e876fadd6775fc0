// Package explain finds the few segments of a view that account for its change against a comparison.
package explain

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// timeLimit holds for all the queries of an explanation together, as it does for the one query of another report.
const timeLimit = time.Minute

// Question is a view, its comparison, and the metric whose change is to be explained.
type Question struct {
	// Request is compared with the period before if it names no comparison.
	stats.Request
	Metric Metric
	// Currency picks the revenue in one currency. Without it, revenue is the total in the workspace's currency, or
	// else that of the only currency in the view.
	Currency string
}

// Answer is the change of a view, and its causes with the largest first. There are none if chance explains the change,
// or if all segments moved alike.
type Answer struct {
	Value, Compared, Change float64
	// Currency is that of the amounts, if they are revenue.
	Currency string
	Causes   []Cause
}

// Cause is a segment of one or two dimensions that accounts for a part of the change.
type Cause struct {
	Terms []Term
	// Share is Change over the view's. It passes 1 if the rest of the view moved the other way, and is negative if the
	// rest moved further.
	Change, Share float64
}

// Change explains a change in one turn. It reads only through the statistics, which decide what the asker may see.
func Change(ctx context.Context, statistics *stats.Service, q Question) (answer Answer, err error) {
	if _, known := clumps[q.Metric]; !known {
		return answer, fault.BadField("metric", "metric must be clicks, conversions or revenue, not %.60q.", q.Metric)
	}
	if q.Currency != "" && q.Metric != Revenue {
		return answer, fault.BadField("currency", "currency goes only with metric=revenue.")
	}
	if !q.ComparesPeriods() && len(q.Versus) == 0 {
		q.Compare = stats.PreviousPeriod
	}
	// The search asks hundreds of narrow questions, of which none is worth a rollup or needs another measure.
	q.Recurring, q.Omit = false, clickstore.Omitted{Visitors: true, Conversions: q.Metric == Clicks}
	err = statistics.InTurn(ctx, q.Actor, stats.Question, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, timeLimit)
		defer cancel()
		answer, err = explain(ctx, statistics, q)
		return err
	})
	return answer, err
}

func explain(ctx context.Context, statistics *stats.Service, q Question) (Answer, error) {
	summary, err := statistics.Summary(ctx, q.Request)
	if err != nil {
		return Answer{}, err
	}
	rates, err := statistics.Rates(ctx, q.Actor)
	if err != nil {
		return Answer{}, err
	}
	m, err := measureFor(q, rates, summary.Selected, summary.Compared.Selected)
	if err != nil {
		return Answer{}, err
	}
	whole := m.tally(summary.Selected, summary.Compared.Selected)
	v := &view{statistics: statistics, request: q.Request, measure: m}
	all, err := v.cheapest(ctx, summary.Selected.Clicks+summary.Compared.Selected.Clicks)
	if err != nil {
		return Answer{}, err
	}
	dimensions := dimensionsOf(q.Request)
	if len(q.Versus) > 0 {
		if dimensions, err = sharedByBothSides(ctx, all, dimensions); err != nil {
			return Answer{}, err
		}
	}
	causes, err := findCauses(ctx, all, whole, dimensions, clumps[q.Metric])
	answer := Answer{Value: whole.now, Compared: whole.before, Change: rounded(whole.change()), Currency: m.currency}
	for _, c := range causes {
		reported, err := v.report(ctx, c.segment, whole.change())
		if err != nil {
			return Answer{}, err
		}
		answer.Causes = append(answer.Causes, reported)
	}
	return answer, err
}

// rounded removes what subtracting binary fractions adds to an amount of money.
func rounded(amount float64) float64 { return math.Round(amount*currency.Scale) / currency.Scale }

// familiar lists the dimensions whose names are preferred when several fit the same clicks.
var familiar = []clickstore.Dimension{
	clickstore.ByLink, clickstore.BySource, "country", "device", "channel", "utm_campaign", clickstore.ByTag,
}

// dimensionsOf returns the dimensions to search, the familiar ones first.
func dimensionsOf(req stats.Request) []clickstore.Dimension {
	var searched []clickstore.Dimension
	visible := stats.DimensionsFor(req.Actor)
	for _, d := range slices.Concat(familiar, visible) {
		// The two segments of a comparison differ in their own dimensions by definition.
		compared := slices.ContainsFunc(req.Versus, func(f clickstore.Filter) bool { return f.Dimension == d })
		// A query string cannot ask for the links that have both the view's tag and another.
		secondTag := d == clickstore.ByTag && slices.ContainsFunc(req.Filters, func(f clickstore.Filter) bool { return f.Dimension == d && !f.Exclude })
		if slices.Contains(visible, d) && !slices.Contains(searched, d) && !compared && !secondTag {
			searched = append(searched, d)
		}
	}
	return searched
}

// sharedByBothSides drops the dimensions that only restate how two compared segments were chosen. LinkedIn against
// Google is not explained by the channel "social". Nearly all events of such a dimension are in values that one
// side lacks.
func sharedByBothSides(ctx context.Context, all source, dimensions []clickstore.Dimension) (shared []clickstore.Dimension, err error) {
	for _, d := range dimensions {
		rows, err := all.split(ctx, nil, d)
		if err != nil {
			return nil, err
		}
		var onBoth, events float64
		for _, r := range rows {
			if events += r.events; r.now != 0 && r.before != 0 {
				onBoth += r.events
			}
		}
		if onBoth >= events/10 {
			shared = append(shared, d)
		}
	}
	return shared, nil
}
