package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// topValues is how many values of a dimension are read on each side. A later one has at most a thousandth of the events.
const topValues = 1000

// view is the source that asks the statistics.
type view struct {
	statistics *stats.Service
	request    stats.Request
	measure
}

func (v *view) narrowedTo(s segment) stats.Request {
	req := v.request
	req.Filters = slices.Clone(req.Filters)
	for _, term := range s {
		req.Filters = append(req.Filters, clickstore.Filter{Dimension: term.Dimension, Values: []string{term.Value}})
	}
	return req
}

func (v *view) total(ctx context.Context, s segment) (tally, error) {
	summary, err := v.statistics.Summary(ctx, v.narrowedTo(s))
	if err != nil {
		return tally{}, unlessErased(err)
	}
	return v.tally(summary.Selected, summary.Compared.Selected), nil
}

func (v *view) split(ctx context.Context, s segment, by clickstore.Dimension) ([]row, error) {
	g := clickstore.Grouping{By: by, Sort: clickstore.ByConversions, Limit: topValues}
	if v.metric == Clicks {
		g.Sort = clickstore.ByClicks
	}
	found, err := v.statistics.Contrast(ctx, v.narrowedTo(s), g)
	if err != nil {
		return nil, unlessErased(err)
	}
	rows := make([]row, len(found))
	for i, r := range found {
		rows[i] = row{Term{Dimension: by, Value: r.Value}, v.tally(r.Counts, *r.Compared)}
	}
	return rows, nil
}

// remembered is a source that keeps its splits, since each further search asks for them again.
type remembered struct {
	source
	splits map[string][]row
}

func (r remembered) split(ctx context.Context, s segment, by clickstore.Dimension) (rows []row, err error) {
	key := fmt.Sprintf("%q %s", s, by)
	rows, known := r.splits[key]
	if !known {
		rows, err = r.source.split(ctx, s, by)
		r.splits[key] = rows
	}
	return rows, err
}

// cheapest returns the source to search a view of so many clicks in.
func (v *view) cheapest(ctx context.Context, clicks int64) (source, error) {
	var cheapest source = v
	if clicks <= maxTableClicks {
		t, err := readTable(ctx, v)
		if err == nil {
			cheapest = t
		} else if !errors.Is(err, stats.ErrTooManyFacts) {
			return nil, err
		}
	}
	return remembered{cheapest, map[string][]row{}}, nil
}

// report names a cause, and counts it as the view that it opens does.
func (v *view) report(ctx context.Context, s segment, change float64) (Cause, error) {
	own, err := v.total(ctx, s)
	if err != nil {
		return Cause{}, err
	}
	terms := slices.Clone(s)
	for i, term := range terms {
		if terms[i].Label, err = v.statistics.Label(ctx, v.request, term.Dimension, term.Value); err != nil {
			return Cause{}, err
		}
	}
	return Cause{Terms: terms, Change: rounded(own.change()), Share: own.change() / change}, nil
}

// unlessErased lets a link that is being erased count as having no clicks. It is still in breakdowns, but no filter takes it.
func unlessErased(err error) error {
	if f, is := errors.AsType[*fault.Error](err); is && f.Kind == fault.NotFound {
		return nil
	}
	return err
}
