package clickstore_test

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
)

type clickKey struct {
	workspace, link, time int64
	id                    uint64
}

type conversionKey struct {
	workspace int64
	id        uint64
}

func keyOf(c *clickstore.Click) clickKey {
	return clickKey{c.Workspace, c.Link, c.Time.UnixMilli(), c.ID}
}

// model is a click store that counts in plain loops.
type model struct {
	clicks      map[clickKey]clickstore.Click
	conversions map[conversionKey]clickstore.Conversion
}

func newModel() *model {
	return &model{map[clickKey]clickstore.Click{}, map[conversionKey]clickstore.Conversion{}}
}

func (m *model) insert(clicks []clickstore.Click) {
	for _, c := range clicks {
		if _, repeat := m.clicks[keyOf(&c)]; !repeat {
			m.clicks[keyOf(&c)] = c
		}
	}
}

func (m *model) convert(conversions []clickstore.Conversion) {
	for _, c := range conversions {
		if _, retry := m.conversions[conversionKey{c.Workspace, c.ID}]; !retry {
			m.conversions[conversionKey{c.Workspace, c.ID}] = c
		}
	}
}

func (m *model) erase(doomed func(link int64, at time.Time) bool) {
	maps.DeleteFunc(m.clicks, func(_ clickKey, c clickstore.Click) bool { return doomed(c.Link, c.Time) })
	maps.DeleteFunc(m.conversions, func(_ conversionKey, c clickstore.Conversion) bool { return doomed(c.Link, c.ClickTime) })
}

func valueOf(c *clickstore.Click, dimension clickstore.Dimension) string {
	switch dimension {
	case clickstore.ByLink:
		return strconv.FormatInt(c.Link, 10)
	case clickstore.ByDomain:
		return strconv.FormatInt(c.Domain, 10)
	}
	return *clickstore.Attributes[slices.IndexFunc(clickstore.Attributes, func(a clickstore.Attribute) bool { return a.Name == dimension })].Of(c)
}

// matching returns a query's clicks from the oldest.
func (m *model) matching(q clickstore.Query) []clickstore.Click {
	var clicks []clickstore.Click
	for _, c := range m.clicks {
		keep := c.Workspace == q.Workspace && !c.Time.Before(q.From) && c.Time.Before(q.To) &&
			(q.Traffic == clickstore.All || (c.Bot != "") == (q.Traffic == clickstore.Bots))
		for _, f := range q.Filters {
			keep = keep && slices.Contains(f.Values, valueOf(&c, f.Dimension)) != f.Exclude
		}
		for _, set := range q.Links {
			keep = keep && slices.Contains(set.IDs, c.Link) != set.Exclude
		}
		if keep {
			clicks = append(clicks, c)
		}
	}
	slices.SortFunc(clicks, func(a, b clickstore.Click) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Link, b.Link), cmp.Compare(a.ID, b.ID))
	})
	return clicks
}

func (m *model) count(clicks []clickstore.Click, events ...clickstore.Filter) clickstore.Counts {
	type visit struct {
		day     time.Time
		visitor uint64
	}
	visits, counted, converted := map[visit]bool{}, map[clickKey]bool{}, map[clickKey]bool{}
	for _, c := range clicks {
		counted[keyOf(&c)] = true
		if c.Visitor != 0 {
			visits[visit{c.Time.Truncate(day), c.Visitor}] = true
		}
	}
	counts := clickstore.Counts{Clicks: int64(len(clicks)), Visitors: int64(len(visits))}
	if len(clicks) == 0 {
		return counts
	}
	for _, v := range m.conversions {
		if slices.ContainsFunc(events, func(f clickstore.Filter) bool { return slices.Contains(f.Values, v.Name) == f.Exclude }) {
			continue
		}
		if key := (clickKey{v.Workspace, v.Link, v.ClickTime.UnixMilli(), v.ClickID}); counted[key] {
			if v.Amount >= 0 {
				counts.Conversions++
				converted[key] = true
			}
			if v.Currency != "" {
				if counts.Revenue == nil {
					counts.Revenue = map[string]int64{}
				}
				counts.Revenue[v.Currency] += v.Amount
			}
		}
	}
	counts.Converted = int64(len(converted))
	return counts
}

func (m *model) totals(q clickstore.Query) clickstore.Totals {
	people, bots := q, q
	people.Traffic, bots.Traffic = clickstore.Human, clickstore.Bots
	return clickstore.Totals{Counts: m.count(m.matching(people), q.Events...), Bots: int64(len(m.matching(bots)))}
}

func bucketOf(edges []time.Time, t time.Time) int {
	after, _ := slices.BinarySearchFunc(edges, t.Add(time.Millisecond), time.Time.Compare)
	return after - 1
}

func (m *model) series(q clickstore.Query, edges []time.Time) []clickstore.Counts {
	buckets := make([][]clickstore.Click, len(edges)-1)
	for _, c := range m.matching(q) {
		i := bucketOf(edges, c.Time)
		buckets[i] = append(buckets[i], c)
	}
	series := make([]clickstore.Counts, len(buckets))
	for i, clicks := range buckets {
		series[i] = m.count(clicks, q.Events...)
	}
	return series
}

func (m *model) volumeByLink(q clickstore.Query, edges []time.Time) map[int64][]int64 {
	volumes := map[int64][]int64{}
	for _, c := range m.matching(q) {
		if volumes[c.Link] == nil {
			volumes[c.Link] = make([]int64, len(edges)-1)
		}
		volumes[c.Link][bucketOf(edges, c.Time)]++
	}
	return volumes
}

func (m *model) breakdown(q clickstore.Query, g clickstore.Grouping) []clickstore.Group {
	byValue := map[string][]clickstore.Click{}
	for _, c := range m.matching(q) {
		if g.By == clickstore.ByEvent {
			break
		}
		if g.By == clickstore.ByTag {
			for _, tagged := range g.Tags {
				if tagged.Link == c.Link {
					byValue[tagged.Tag] = append(byValue[tagged.Tag], c)
				}
			}
		} else if value := valueOf(&c, g.By); len(g.Among) > 0 && !slices.Contains(g.Among, value) {
			continue
		} else if strings.Contains(strings.ToLower(value), strings.ToLower(g.Search)) {
			byValue[value] = append(byValue[value], c)
		}
	}
	var groups []clickstore.Group
	for value, clicks := range byValue {
		groups = append(groups, clickstore.Group{Value: value, Counts: m.count(clicks, q.Events...)})
	}
	if g.By == clickstore.ByEvent {
		groups = m.events(q, g.Search)
	}
	slices.SortFunc(groups, func(a, b clickstore.Group) int {
		rank := map[clickstore.Measure]int64{clickstore.ByVisitors: b.Visitors - a.Visitors, clickstore.ByConversions: b.Conversions - a.Conversions}[g.Sort]
		if g.Sort == clickstore.ByRevenue {
			rank = int64(worth(b.Revenue).Cmp(worth(a.Revenue)))
		}
		digits := 0
		if g.By == clickstore.ByLink || g.By == clickstore.ByDomain {
			digits = len(a.Value) - len(b.Value)
		}
		return cmp.Or(int(rank), int(b.Clicks-a.Clicks), digits, strings.Compare(a.Value, b.Value))
	})
	omit := clickstore.Omitted{
		Visitors:    q.Omit.Visitors && g.Sort != clickstore.ByVisitors,
		Conversions: q.Omit.Conversions && g.Sort != clickstore.ByConversions && g.Sort != clickstore.ByRevenue && g.By != clickstore.ByEvent,
	}
	for i := range groups {
		groups[i].Counts = without(omit, groups[i].Counts)
	}
	return groups[:min(len(groups), g.Limit)]
}

func without(omit clickstore.Omitted, c clickstore.Counts) clickstore.Counts {
	if omit.Visitors {
		c.Visitors = 0
	}
	if omit.Conversions {
		c.Conversions, c.Converted, c.Revenue = 0, 0, nil
	}
	return c
}

// events counts the query once more for each name that it has a conversion or a refund of.
func (m *model) events(q clickstore.Query, search string) []clickstore.Group {
	names, clicks := map[string]bool{}, m.matching(q)
	for _, v := range m.conversions {
		names[v.Name] = true
	}
	var groups []clickstore.Group
	for name := range names {
		counts := m.count(clicks, append(slices.Clip(q.Events), clickstore.Filter{Values: []string{name}})...)
		if (counts.Conversions > 0 || counts.Revenue != nil) && strings.Contains(strings.ToLower(name), strings.ToLower(search)) {
			groups = append(groups, clickstore.Group{Value: name, Counts: counts})
		}
	}
	return groups
}

// modelRates are the rates that worth knows.
var modelRates = currency.Rates{Currency: "EUR", Of: map[string]float64{"USD": 0.9}}

// worth is revenue in tenths of the stored unit of a euro.
func worth(revenue map[string]int64) *big.Int {
	euros, dollars := big.NewInt(revenue["EUR"]), big.NewInt(revenue["USD"])
	return euros.Add(euros.Mul(euros, big.NewInt(10)), dollars.Mul(dollars, big.NewInt(9)))
}

func (m *model) tallies(workspace int64, changed []time.Time, horizon time.Time) map[int64]clickstore.Tally {
	clicks := m.matching(clickstore.Query{Workspace: workspace, From: start.AddDate(-99, 0, 0), To: start.AddDate(99, 0, 0), Traffic: clickstore.All})
	tallies := map[int64]clickstore.Tally{}
	for _, c := range clicks {
		if c.Time.Before(horizon) || slices.ContainsFunc(changed, c.Time.Truncate(day).Equal) {
			tallies[c.Link] = clickstore.Tally{}
		}
	}
	for _, c := range clicks {
		if tally, wanted := tallies[c.Link]; wanted && c.Bot == "" && !c.Time.Before(horizon) {
			if c.Imported {
				tally.Imported++
			} else {
				tally.Live++
			}
			tallies[c.Link] = tally
		}
	}
	return tallies
}
