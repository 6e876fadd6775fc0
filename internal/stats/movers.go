package stats

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// maxMovers bounds the memory of a ranking by change. The value that moved most may be among the top of neither side,
// so all values are read.
const maxMovers = 200_000

// Movers is Breakdown ranked by how far each value's measure moved from the comparison, up or down.
func (s *Service) Movers(ctx context.Context, req Request, g clickstore.Grouping) ([]Row, error) {
	req.Omit = req.Omit.Except(g.Sort)
	return answer(ctx, s, req, func(ctx context.Context, v *view) (rows []Row, err error) {
		if v.compared == nil {
			return nil, fault.BadField("compare", "rank=change needs a comparison: add compare or versus.")
		}
		if err := cmp.Or(checkDimension(v.actor, "by", g.By), checkText("search", g.Search)); err != nil {
			return nil, err
		}
		by := g.By
		if err := s.groupLinks(ctx, v.query.Workspace, &g); err != nil {
			return nil, err
		}
		limit, search := cmp.Or(g.Limit, defaultRows), ""
		labelled := limit
		if g.Search != "" && labelledApart(g.By) {
			search, g.Search, labelled = link.Fold(g.Search), "", MaxRows
		}
		if rows, err = s.bothSides(ctx, v, g); err != nil {
			return nil, err
		}
		rankByChange(rows, g.Sort, g.Rates)
		rows = rows[:min(len(rows), labelled)]
		if err := s.label(ctx, v.query.Workspace, by, rows); err != nil {
			return nil, err
		}
		if search != "" {
			rows = slices.DeleteFunc(rows, func(r Row) bool { return !r.matches(search) })
		}
		return rows[:min(len(rows), limit)], nil
	})
}

// bothSides returns every value that either side of a comparison has: the view's by clicks, and then the other's.
func (s *Service) bothSides(ctx context.Context, v *view, g clickstore.Grouping) ([]Row, error) {
	g.Sort, g.Limit = clickstore.ByClicks, maxMovers+1
	var rows []Row
	index := map[string]int{}
	for side, q := range []clickstore.Query{v.query, *v.compared} {
		if !q.From.Before(q.To) {
			continue
		}
		groups, err := s.clicks.Breakdown(ctx, q, g)
		if err != nil {
			return nil, err
		}
		if len(groups) > maxMovers {
			return nil, fault.BadField("rank", "A ranking by change takes at most %d values of %s. Add a filter, or choose a shorter range.", maxMovers, g.By)
		}
		for _, group := range groups {
			i, known := index[group.Value]
			if !known {
				i, index[group.Value] = len(rows), len(rows)
				rows = append(rows, Row{Value: group.Value, Compared: &clickstore.Counts{}})
			}
			if side == 0 {
				rows[i].Counts = group.Counts
			} else {
				*rows[i].Compared = group.Counts
			}
		}
	}
	return rows, s.fillMissingEvents(ctx, v, g.By, rows)
}

// rankByChange sorts rows by the size of their change. Rows that moved equally far keep their order.
func rankByChange(rows []Row, measure clickstore.Measure, rates currency.Rates) {
	if measure == clickstore.ByRevenue {
		moved := revenueMoved(rows, rates)
		slices.SortStableFunc(rows, func(a, b Row) int { return moved[b.Value].Cmp(moved[a.Value]) })
		return
	}
	moved := func(r Row) int64 {
		change := r.Clicks - r.Compared.Clicks
		switch measure {
		case clickstore.ByVisitors:
			change = r.Visitors - r.Compared.Visitors
		case clickstore.ByConversions:
			change = r.Conversions - r.Compared.Conversions
		}
		return max(change, -change)
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(moved(b), moved(a)) })
}

// revenueMoved gives each value the standing of its rise or of its fall, whichever is the greater.
func revenueMoved(rows []Row, rates currency.Rates) map[string]*big.Rat {
	var changes []map[string]int64
	for _, r := range rows {
		for _, sign := range []int64{1, -1} {
			var change clickstore.Counts
			accumulate(&change, r.Counts, sign)
			accumulate(&change, *r.Compared, -sign)
			changes = append(changes, change.Revenue)
		}
	}
	standings, moved := rates.Standings(changes), make(map[string]*big.Rat, len(rows))
	for i, r := range rows {
		moved[r.Value] = slices.MaxFunc(standings[2*i:2*i+2], (*big.Rat).Cmp)
	}
	return moved
}
