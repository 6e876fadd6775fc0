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
	// splits keeps what was read, since the search for each further cause asks for it again.
	splits map[string][]row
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
	key := fmt.Sprintf("%q %s", s, by)
	if rows, known := v.splits[key]; known {
		return rows, nil
	}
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
		rows[i] = row{Term{by, r.Value, r.Label}, v.tally(r.Counts, *r.Compared)}
	}
	v.splits[key] = rows
	return rows, nil
}

// unlessErased lets a link that is being erased count as having no clicks. It is still in breakdowns, but no filter takes it.
func unlessErased(err error) error {
	if f, is := errors.AsType[*fault.Error](err); is && f.Kind == fault.NotFound {
		return nil
	}
	return err
}
