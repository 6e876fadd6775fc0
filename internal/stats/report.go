package stats

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Report is a whole view, for export.
type Report struct {
	Summary    Summary
	Series     []Bucket
	Breakdowns []Ranking
}

// Ranking is the breakdown of one dimension.
type Ranking struct {
	By   clickstore.Dimension
	Rows []Row
}

// Report gathers a request's summary, series and breakdowns. With no dimensions named, it has each one that the actor
// may see and that any click has a value in.
func (s *Service) Report(ctx context.Context, req Request, interval Interval, dimensions []clickstore.Dimension) (report Report, err error) {
	var v *view
	err = s.ask(ctx, req.Actor, func(ctx context.Context) (err error) {
		if v, err = s.open(ctx, req); err != nil {
			return err
		}
		if report.Series, err = s.series(ctx, v, interval); err != nil {
			return err
		}
		report.Summary, err = s.summary(ctx, v)
		return err
	})
	if err != nil {
		return report, err
	}
	chosen := len(dimensions) > 0
	if !chosen {
		dimensions = DimensionsFor(req.Actor)
	}
	for i, by := range dimensions {
		if slices.Contains(dimensions[:i], by) {
			continue
		}
		var rows []Row
		// Each breakdown is a question of its own, with its own time limit.
		err := s.ask(ctx, req.Actor, func(ctx context.Context) (err error) {
			rows, err = s.breakdown(ctx, v, clickstore.Grouping{By: by, Limit: MaxRows})
			return err
		})
		if err != nil {
			return report, err
		}
		if chosen || slices.ContainsFunc(rows, func(r Row) bool { return r.Value != "" }) {
			report.Breakdowns = append(report.Breakdowns, Ranking{By: by, Rows: withRemainder(by, rows, report.Series)})
		}
	}
	return report, nil
}

// withRemainder adds a row for the values that a full breakdown leaves out, so that it still adds up to the series.
// The row has no visitors, since they do not add up.
func withRemainder(by clickstore.Dimension, rows []Row, series []Bucket) []Row {
	if len(rows) < MaxRows || by == clickstore.ByTag || by == ByFolder {
		return rows
	}
	rest := Row{Label: "All other values"}
	if rows[0].Compared != nil {
		rest.Compared = &clickstore.Counts{}
	}
	for _, b := range series {
		accumulate(&rest.Counts, b.Counts, 1)
		if b.Compared != nil {
			accumulate(rest.Compared, b.Compared.Counts, 1)
		}
	}
	for _, row := range rows {
		accumulate(&rest.Counts, row.Counts, -1)
		if row.Compared != nil {
			accumulate(rest.Compared, *row.Compared, -1)
		}
	}
	return append(rows, rest)
}

func accumulate(c *clickstore.Counts, other clickstore.Counts, sign int64) {
	c.Clicks += sign * other.Clicks
	c.Conversions += sign * other.Conversions
	c.Converted += sign * other.Converted
	for currency, amount := range other.Revenue {
		if c.Revenue == nil {
			c.Revenue = map[string]int64{}
		}
		c.Revenue[currency] += sign * amount
	}
}
