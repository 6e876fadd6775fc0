package explain

import (
	"context"
	"slices"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// maxTableClicks is how many clicks both sides of a view may have for it to be searched in memory, where each takes
// about 150 bytes. Reading more would cost as much as the queries that it saves.
const maxTableClicks = 100_000

// table is the source that holds a small view's clicks. It is read once, where a view needs hundreds of queries.
type table struct {
	tallies []tally
	columns map[clickstore.Dimension]*column
	// tags is no column, since a click has any number of them.
	tags [][]string
}

// column holds each click's value of one dimension, as a place in values.
type column struct {
	of     func(stats.Fact) string
	values []string
	places map[string]int32
	clicks []int32
}

func (c *column) add(value string) {
	place, known := c.places[value]
	if !known {
		place = int32(len(c.values)) //nolint:gosec // A table is small.
		c.values, c.places[value] = append(c.values, value), place
	}
	c.clicks = append(c.clicks, place)
}

func readTable(ctx context.Context, v *view) (*table, error) {
	t := &table{columns: map[clickstore.Dimension]*column{}}
	define := func(d clickstore.Dimension, of func(stats.Fact) string) {
		t.columns[d] = &column{of: of, places: map[string]int32{}}
	}
	define(clickstore.ByLink, func(f stats.Fact) string { return strconv.FormatInt(f.Link, 10) })
	define(clickstore.ByDomain, func(f stats.Fact) string { return f.Host })
	define(clickstore.BySource, func(f stats.Fact) string { return f.Source() })
	for _, a := range clickstore.Attributes {
		define(a.Name, func(f stats.Fact) string { return *a.Of(f.Click) })
	}
	err := v.statistics.EachFact(ctx, v.request, func(f stats.Fact) {
		now, before := f.Counts, clickstore.Counts{}
		if f.Compared {
			now, before = before, now
		}
		t.tallies, t.tags = append(t.tallies, v.tally(now, before)), append(t.tags, f.Tags)
		for _, c := range t.columns {
			c.add(c.of(f))
		}
	})
	return t, err
}

// each visits the clicks of a segment.
func (t *table) each(s segment, visit func(click int)) {
	var tests []func(int) bool
	for _, term := range s {
		if term.Dimension == clickstore.ByTag {
			tests = append(tests, func(click int) bool { return slices.Contains(t.tags[click], term.Value) })
			continue
		}
		c := t.columns[term.Dimension]
		place, known := c.places[term.Value]
		tests = append(tests, func(click int) bool { return known && c.clicks[click] == place })
	}
	for click := range t.tallies {
		if !slices.ContainsFunc(tests, func(holds func(int) bool) bool { return !holds(click) }) {
			visit(click)
		}
	}
}

func (t *table) total(_ context.Context, s segment) (sum tally, _ error) {
	t.each(s, func(click int) { sum.add(t.tallies[click]) })
	return sum, nil
}

func (t *table) split(ctx context.Context, s segment, by clickstore.Dimension) ([]row, error) {
	var rows []row
	index := map[string]int{}
	count := func(value string, click int) {
		i, known := index[value]
		if !known {
			i, index[value] = len(rows), len(rows)
			rows = append(rows, row{Term: Term{Dimension: by, Value: value}})
		}
		rows[i].add(t.tallies[click])
	}
	c := t.columns[by]
	t.each(s, func(click int) {
		if by != clickstore.ByTag {
			count(c.values[c.clicks[click]], click)
			return
		}
		for _, tag := range t.tags[click] {
			count(tag, click)
		}
	})
	return rows, ctx.Err()
}
