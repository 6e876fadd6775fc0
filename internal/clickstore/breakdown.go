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
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	r, err := s.report(ctx, q)
	if err != nil {
		return nil, err
	}
	switch g.By {
	case ByEvent:
		return s.byEvent(ctx, r, g)
	case ByTag:
		return r.byTag(ctx, g)
	case ByLink, ByDomain:
		r.addValues(g.By, string(g.By), "number")
		return top(ctx, r, g, "true", func(id int64) string { return strconv.FormatInt(id, 10) })
	}
	if g.By == BySource {
		err = r.addSources(ctx)
	} else {
		err = r.addAttribute(g.By)
	}
	if err != nil {
		return nil, err
	}
	return top(ctx, r, g, r.found(g.Search), func(value string) string { return value })
}

// found is the condition that a group's text holds what is searched for.
func (r *report) found(search string) string {
	if search == "" {
		return "true"
	}
	// Both databases match with RE2, so they agree on letter case in every script.
	return fmt.Sprintf(r.Matches, "group_key", r.text("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(search, "\uFFFD"))))
}

func (r *report) addAttribute(name Dimension) error {
	column, err := attribute(name)
	if err != nil {
		return err
	}
	if r.Coded {
		r.addValues(name, column, "number")
		r.decode = name
	} else {
		r.addValues(name, column, "value")
	}
	return nil
}

// addValues counts by a dimension: whole days from their rollups, and the ends of the range from raw rows.
func (r *report) addValues(dimension Dimension, column, rolledColumn string) {
	rolled, raw := r.split(edgesOf(r.q.From, r.q.To).keepWhole)
	r.addRollups(dimension, rolledColumn, rolled)
	r.addClicks(column, raw)
	r.addEarnings(rolledColumn, dimension, rolled)
	r.addConversions(column, raw)
}

// addRollups counts clicks and visitors from the rollups of a dimension.
func (r *report) addRollups(dimension Dimension, rolledColumn string, rolled []dayState) {
	if len(rolled) > 0 {
		clicks, visitors := "human_clicks", "human_visitors"
		switch r.q.Traffic {
		case Bots:
			clicks, visitors = "bot_clicks", "bot_visitors"
		case All:
			clicks, visitors = "human_clicks + bot_clicks", "all_visitors"
		}
		r.add(part{
			key: rolledColumn, clicks: "sum(" + clicks + ")", visitors: "sum(" + visitors + ")", from: "rollups",
			where: allOf(fmt.Sprintf("workspace = %d AND dimension = '%s'", r.q.Workspace, dimension), clicks+" > 0", inBuilds(rolled)),
		})
	}
}

// byTag reads raw rows, since one visitor may have clicked several links of a tag.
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
	r.join = fmt.Sprintf("\nJOIN (SELECT DISTINCT CAST(item AS BIGINT) AS tagged_link, CAST(label AS BIGINT) AS tag FROM %s) AS tags ON link = tagged_link",
		r.table(links, ranks))
	r.addClicks("tag", r.days)
	r.addConversions("tag", r.days)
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
