package stats

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// MaxRows is the length of the longest breakdown.
	MaxRows     = 10_000
	defaultRows = 100
)

// Row is one value of a breakdown.
type Row struct {
	// Value is what a filter takes to select the row's clicks.
	Value string
	Label string
	// Title is a link's title.
	Title string
	clickstore.Counts
	// Compared is nil unless the request asks for a comparison.
	Compared *clickstore.Counts
}

// Breakdown ranks the values of a dimension. The grouping's Search also finds labels and titles.
func (s *Service) Breakdown(ctx context.Context, req Request, g clickstore.Grouping) ([]Row, error) {
	return answer(ctx, s, req, func(ctx context.Context, v *view) ([]Row, error) { return s.breakdown(ctx, v, g) })
}

func (s *Service) breakdown(ctx context.Context, v *view, g clickstore.Grouping) ([]Row, error) {
	g.Sort, g.Limit = cmp.Or(g.Sort, clickstore.ByClicks), cmp.Or(g.Limit, defaultRows)
	if err := cmp.Or(checkDimension(v.actor, "by", g.By), checkText("search", g.Search)); err != nil {
		return nil, err
	}
	by := g.By
	if err := s.groupLinks(ctx, v.query.Workspace, &g); err != nil || (g.By == clickstore.ByTag && len(g.Tags) == 0) {
		return nil, err
	}
	// The store knows only values, so labels are searched here, among as many rows as it will give.
	limit, search := g.Limit, ""
	if g.Search != "" && labelledApart(g.By) {
		search, g.Search, g.Limit = link.Fold(g.Search), "", MaxRows
	}
	groups, err := s.clicks.Breakdown(ctx, v.query, g)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(groups))
	for i, group := range groups {
		rows[i] = Row{Value: group.Value, Counts: group.Counts}
	}
	if v.compared != nil {
		if rows, err = s.compareRows(ctx, *v.compared, g, rows); err != nil {
			return nil, err
		}
		if err := s.fillMissingEvents(ctx, v, by, rows); err != nil {
			return nil, err
		}
	}
	if err := s.label(ctx, v.query.Workspace, by, rows); err != nil {
		return nil, err
	}
	if search != "" {
		rows = slices.DeleteFunc(rows, func(r Row) bool { return !r.matches(search) })
	}
	return rows[:min(len(rows), limit)], nil
}

// matches reports whether folded text finds the row. A short URL is searched as people read it, without its escapes.
func (r Row) matches(search string) bool {
	unescaped, _ := url.PathUnescape(r.Label) // A label that is no URL is still searched as it is.
	return strings.Contains(link.Fold(r.Label+"\n"+unescaped+"\n"+r.Title), search) || link.Fold(r.Value) == search
}

// compareRows gives each row its counts under the other query. While there is room, it adds the values that only the
// other query has.
func (s *Service) compareRows(ctx context.Context, other clickstore.Query, g clickstore.Grouping, rows []Row) ([]Row, error) {
	index := make(map[string]int, len(rows))
	for i := range rows {
		rows[i].Compared, index[rows[i].Value] = &clickstore.Counts{}, i
	}
	if !other.From.Before(other.To) {
		return rows, nil
	}
	portions := [][]string{nil}
	if len(rows) == g.Limit && g.By != clickstore.ByTag && g.By != clickstore.ByEvent {
		// The other query's own top values may be different ones.
		portions = valuesOf(rows)
	}
	limit := g.Limit
	g.Limit = MaxRows
	for _, g.Among = range portions {
		groups, err := s.clicks.Breakdown(ctx, other, g)
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			if i, ranked := index[group.Value]; ranked {
				*rows[i].Compared = group.Counts
			} else if len(rows) < limit {
				rows = append(rows, Row{Value: group.Value, Compared: &group.Counts})
			}
		}
	}
	return rows, nil
}

// fillMissingEvents gives an event that only one side of a comparison has the other side's clicks and visitors, which
// events do not divide.
func (s *Service) fillMissingEvents(ctx context.Context, v *view, by clickstore.Dimension, rows []Row) error {
	if by != clickstore.ByEvent {
		return nil
	}
	for side, q := range []clickstore.Query{v.query, *v.compared} {
		var missing []*clickstore.Counts
		for i := range rows {
			if counts := []*clickstore.Counts{&rows[i].Counts, rows[i].Compared}[side]; counts.Clicks == 0 {
				missing = append(missing, counts)
			}
		}
		if len(missing) == 0 || !q.From.Before(q.To) {
			continue
		}
		whole, err := s.clicks.WithoutEvents(ctx, q)
		if err != nil {
			return err
		}
		for _, counts := range missing {
			counts.Clicks, counts.Visitors = whole.Clicks, whole.Visitors
		}
	}
	return nil
}

// valuesOf returns the rows' values, in portions that are small enough to be written into a query.
func valuesOf(rows []Row) (portions [][]string) {
	for len(rows) > 0 {
		var values []string
		for size := 0; len(rows) > 0 && size < maxFilterBytes; rows = rows[1:] {
			values, size = append(values, rows[0].Value), size+len(rows[0].Value)
		}
		portions = append(portions, values)
	}
	return portions
}
