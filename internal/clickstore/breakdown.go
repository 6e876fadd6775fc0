package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Breakdown returns the top values of a dimension.
func (s *Store) Breakdown(ctx context.Context, q Query, g Grouping) ([]Group, error) {
	q.Omit = q.Omit.Except(g.Sort)
	if g.By == ByEvent {
		return s.byEvent(ctx, q, g)
	}
	return answer(ctx, s, q, func(ctx context.Context, r *report) ([]Group, error) {
		if g.By == ByTag {
			return r.byTag(ctx, g)
		}
		surveyed, err := r.addValues(ctx, g)
		if err != nil {
			return nil, err
		}
		if g.By == ByLink || g.By == ByDomain {
			return topWith(ctx, r, g, "true", surveyed.links, func(id int64) string { return strconv.FormatInt(id, 10) })
		}
		return topWith(ctx, r, g, r.found(g.Search), surveyed.texts[g.By], func(value string) string { return value })
	})
}

// found is the condition that a group's text holds what is searched for.
func (r *report) found(search string) string {
	if search == "" {
		return "true"
	}
	// Both databases match with RE2, so they agree on letter case in every script.
	return fmt.Sprintf(r.Matches, "group_key", r.text("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(search, "\uFFFD"))))
}

// columnsOf returns a dimension's value in a raw row and in a rollup, and readies the report for them.
func (r *report) columnsOf(by Dimension) (raw, rolled string, err error) {
	switch by {
	case ByLink, ByDomain:
		return string(by), "number", nil
	case BySource:
		raw, r.join = r.sourceOfRow()
		return raw, "value", nil
	}
	if raw, err = attribute(by); r.Coded {
		r.decode = by
		return raw, "number", err
	}
	return raw, "value", err
}

// addValues counts by a dimension: whole days from their rollups, and the ends of the range from raw rows. It returns
// the survey that holds the clicks of the days that it left out.
func (r *report) addValues(ctx context.Context, g Grouping) (*survey, error) {
	column, rolledColumn, err := r.columnsOf(g.By)
	if err != nil {
		return nil, err
	}
	if err := r.useRollups(ctx, g.By); err != nil {
		return nil, err
	}
	whole := edgesOf(r.q.From, r.q.To).keepWhole
	rolled, raw := split(r.days, whole)
	surveyed, err := r.survey(ctx, raw, func(dayState) bool { return isSurveyed(g.By) && g.Search == "" })
	if err != nil {
		return nil, err
	}
	own, err := r.narrowing(r.own, rolledColumn)
	if err != nil {
		return nil, err
	}
	if own, err = r.keepAmong(g, rolledColumn, own); err != nil {
		return nil, err
	}
	r.addRollups(g.By, rolledColumn, own, surveyed.others(rolled))
	r.addClicks(column, surveyed.others(raw))
	return surveyed, r.addEarnings(ctx, column, earningsBy{g.By, rolledColumn, own}, rolled)
}

// keepAmong narrows the raw rows to the values that a grouping keeps, and adds the same to some conditions on rollups.
func (r *report) keepAmong(g Grouping, rolledColumn string, own []string) ([]string, error) {
	if len(g.Among) == 0 {
		return own, nil
	}
	kept := Scope{Filters: []Filter{{Dimension: g.By, Values: g.Among}}}
	if g.By == ByLink {
		kept = Scope{Links: []LinkSet{{IDs: parseIDs(g.Among)}}}
	}
	onRows, err := r.narrowing(kept, "")
	if err != nil {
		return nil, err
	}
	r.wanted = append(r.wanted, onRows[0])
	onRollups, err := r.narrowing(kept, rolledColumn)
	return append(own, onRollups...), err
}

// rolledMeasures returns the columns of a rollup that count the query's kind of traffic.
func (r *report) rolledMeasures() (clicks, visitors string) {
	switch r.q.Traffic {
	case Bots:
		return "bot_clicks", "bot_visitors"
	case All:
		return "human_clicks + bot_clicks", "all_visitors"
	}
	return "human_clicks", "human_visitors"
}

// inRollups is the condition that a row of rollups counts some of the query's clicks on one of the days.
func (r *report) inRollups(dimension Dimension, own []string, days []dayState) string {
	clicks, _ := r.rolledMeasures()
	return allOf(append([]string{fmt.Sprintf("%s AND dimension = '%s'", r.shelf.owns(), dimension), clicks + " > 0", inBuilds(days)}, own...)...)
}

// addRollups counts clicks and visitors from the rollups of a dimension.
func (r *report) addRollups(dimension Dimension, key string, own []string, rolled []dayState) {
	if len(rolled) > 0 {
		clicks, visitors := r.rolledMeasures()
		r.add(part{
			key: key, clicks: "sum(" + clicks + ")", visitors: r.visitors("sum(" + visitors + ")"),
			from: r.shelf.table("rollups"), where: r.inRollups(dimension, own, rolled),
		})
	}
}

// byTag adds up the rollups of links. For visitors it reads raw rows, since one may have clicked several links of a tag.
func (r *report) byTag(ctx context.Context, g Grouping) ([]Group, error) {
	if len(g.Tags) == 0 {
		return nil, nil
	}
	names := make([]string, len(g.Tags))
	for i, tagged := range g.Tags {
		names[i] = tagged.Tag
	}
	slices.Sort(names)
	names = slices.Compact(names)
	// A table that is sent with a query holds only numbers, so each tag is replaced by its place among the sorted names.
	links, ranks := make([]uint64, len(g.Tags)), make([]uint64, len(g.Tags))
	for i, tagged := range g.Tags {
		rank, _ := slices.BinarySearch(names, tagged.Tag)
		links[i], ranks[i] = uint64(tagged.Link), uint64(rank)
	}
	tags := fmt.Sprintf("\nJOIN (SELECT DISTINCT CAST(item AS BIGINT) AS tagged_link, CAST(label AS BIGINT) AS tag FROM %s) AS tags ON tagged_link = ",
		r.table(links, ranks))
	r.join = tags + "link"
	if err := r.useRollups(ctx, ByLink); err != nil {
		return nil, err
	}
	whole := edgesOf(r.q.From, r.q.To).keepWhole
	rolled, raw := split(r.days, func(d dayState) bool { return r.q.Omit.Visitors && whole(d) })
	if len(rolled) > 0 {
		own, err := r.narrowing(r.own, "number")
		if err != nil {
			return nil, err
		}
		clicks, _ := r.rolledMeasures()
		r.add(part{key: "tag", clicks: "sum(" + clicks + ")", from: r.shelf.table("rollups") + tags + "number", where: r.inRollups(ByLink, own, rolled)})
	}
	r.addClicks("tag", raw)
	if err := r.addConversions(ctx, "tag", r.days, false); err != nil {
		return nil, err
	}
	return top(ctx, r, g, "true", func(rank int64) string { return names[rank] })
}

// top ranks the groups of a report, and has name turn each key into a value.
func top[K cmp.Ordered](ctx context.Context, r *report, g Grouping, where string, name func(K) string) ([]Group, error) {
	if g.Sort == ByRevenue {
		return topEarners(ctx, r, g, where, name)
	}
	order := "total_clicks DESC, group_key"
	if g.Sort == ByVisitors || g.Sort == ByConversions {
		order = "total_" + string(g.Sort) + " DESC, " + order
	}
	var groups []Group
	err := sum(ctx, r, where, fmt.Sprintf("ORDER BY %s LIMIT %d", order, max(g.Limit, 0)), func(key K, c Counts) {
		groups = append(groups, Group{Value: name(key), Counts: c})
	})
	return groups, err
}

// topWith is top with the clicks of a survey added. It ranks in Go, so it reads every group.
func topWith[K cmp.Ordered](ctx context.Context, r *report, g Grouping, where string, surveyed map[K]tally, name func(K) string) ([]Group, error) {
	if len(surveyed) == 0 {
		return top(ctx, r, g, where, name)
	}
	counts := map[K]Counts{}
	if err := sum(ctx, r, where, "", func(key K, c Counts) { counts[key] = c }); err != nil {
		return nil, err
	}
	kept := sortedSet(g.Among)
	for key, t := range surveyed {
		_, isKept := slices.BinarySearch(kept, name(key))
		if clicks := t.of(r.q.Traffic); clicks > 0 && (isKept || len(kept) == 0) {
			c := counts[key]
			c.Clicks += clicks
			counts[key] = c
		}
	}
	return rank(counts, g, name), nil
}
