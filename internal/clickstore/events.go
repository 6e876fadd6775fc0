package clickstore

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// ByEvent is a conversion's name. It is no property of a click, so it divides conversions and revenue alone.
const ByEvent Dimension = "event"

// named is the condition that a column with the name of a conversion meets filters.
func (b *statement) named(column string, filters []Filter) string {
	conditions := []string{"true"}
	for _, f := range filters {
		condition := "false"
		var names []string
		for _, name := range f.Values {
			if utf8.ValidString(name) {
				names = append(names, b.text(name))
			}
		}
		if len(names) > 0 {
			condition = column + " IN (" + strings.Join(names, ", ") + ")"
		}
		conditions = append(conditions, negated(condition, f.Exclude))
	}
	return strings.Join(conditions, " AND ")
}

// keepOneName reports whether filters on events let at most one name through.
func keepOneName(filters []Filter) bool {
	return slices.ContainsFunc(filters, func(f Filter) bool { return !f.Exclude && len(f.Values) <= 1 })
}

// byEvent gives each event all of the query's clicks and visitors, as a filter on that event would.
func (s *Store) byEvent(ctx context.Context, q Query, g Grouping) ([]Group, error) {
	// The conversions are what makes the rows.
	q.Omit.Conversions = false
	groups, err := answer(ctx, s, q, func(ctx context.Context, r *report) ([]Group, error) {
		if err := r.useRollups(ctx, ""); err != nil {
			return nil, err
		}
		rolled, _ := split(r.days, edgesOf(q.From, q.To).keepWhole)
		if err := r.addEarnings(ctx, "name", earningsBy{ByEvent, "value", []string{r.named("value", q.Events)}}, rolled); err != nil {
			return nil, err
		}
		return top(ctx, r, g, r.found(g.Search), func(name string) string { return name })
	})
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	whole, err := s.WithoutEvents(ctx, q)
	for i := range groups {
		groups[i].Clicks, groups[i].Visitors = whole.Clicks, whole.Visitors
	}
	return groups, err
}

// WithoutEvents returns the counts of an event that never happened: all of the query's clicks and visitors.
func (s *Store) WithoutEvents(ctx context.Context, q Query) (Counts, error) {
	q.Omit.Conversions = true
	whole, err := s.Series(ctx, q, []time.Time{q.From, q.To})
	if err != nil {
		return Counts{}, err
	}
	return Counts{Clicks: whole[0].Clicks, Visitors: whole[0].Visitors}, nil
}
