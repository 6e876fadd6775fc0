package clickstore

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"
)

// ByEvent is a conversion's name. It is no property of a click, so it divides conversions and revenue alone.
const ByEvent Dimension = "event"

// named is the condition that a conversion meets filters on its name.
func (b *statement) named(filters []Filter) string {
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
			condition = "name IN (" + strings.Join(names, ", ") + ")"
		}
		conditions = append(conditions, negated(condition, f.Exclude))
	}
	return strings.Join(conditions, " AND ")
}

// addEvents counts the conversions that meet the query's filters on events. Rollups do not know a conversion's name, so
// it joins conversions with their clicks on every day that has any.
func (r *report) addEvents(key string, days []dayState, perEvent bool) {
	if days = converting(days); len(days) == 0 {
		return
	}
	click := "link, time, click"
	if perEvent {
		click += ", name"
	}
	credits := r.creditsOf(allOf(within(r.q), onDays(days)), r.scope, r.named(r.q.Events), click)
	r.add(part{
		key: key, conversions: countConversions, converted: "sum(is_first)", currency: "currency", revenue: "sum(amount)", within: "currency",
		from: fill(`
			(
				{credits}
			) AS credited{join}`, with{"credits": credits, "join": r.join}), where: "true",
	})
}

// byEvent gives each event all of the query's clicks and visitors, as a filter on that event would.
func (s *Store) byEvent(ctx context.Context, r *report, g Grouping) ([]Group, error) {
	r.addEvents("name", r.days, true)
	groups, err := top(ctx, r, g, r.found(g.Search), func(name string) string { return name })
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	all := r.q
	all.Events = nil
	whole, err := s.Series(ctx, all, []time.Time{all.From, all.To})
	if err != nil {
		return nil, err
	}
	for i := range groups {
		groups[i].Clicks, groups[i].Visitors = whole[0].Clicks, whole[0].Visitors
	}
	return groups, nil
}
