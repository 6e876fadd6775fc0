package clickstore_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// The random clicks cover the days around Europe's change to summer time.
const randomDays = 6

// dice makes clicks and queries from few values, so that they collide often.
type dice struct {
	*rand.Rand
	made []clickstore.Click
	// views are queries whose scopes are rolled up now and then.
	views []clickstore.Query
}

func pick[T any](d *dice, from ...T) T { return from[d.IntN(len(from))] }

func (d *dice) text() string {
	return pick(d, "", "", "a", "A", "Zürich", "ZÜRICH", "春节", `'; DROP TABLE clicks; --`, `50% ? $1 {x:String} \`, "a\x00b",
		"https://example.com/a-destination-that-is-long")
}

// instant favours the edges of days and of quarter hours.
func (d *dice) instant() time.Time {
	t := start.Add(time.Duration(d.Int64N(int64(randomDays * day))))
	return t.Truncate(pick(d, time.Millisecond, time.Millisecond, 15*time.Minute, 15*time.Minute, day)).Add(pick(d, 0, 0, -time.Millisecond))
}

func (d *dice) link() int64 { return 1 + d.Int64N(14) }

func workspaceOf(link int64) int64 { return 1 + link/12 }

func (d *dice) click(at time.Time) clickstore.Click {
	c := clickstore.Click{
		ID: pick(d, d.Uint64(), d.Uint64(), 1, math.MaxUint64), Time: at, Link: d.link(), Domain: pick[int64](d, 1, 2, 10),
		Visitor: pick(d, d.Uint64(), d.Uint64N(12)*(math.MaxUint64/12), d.Uint64N(12)*(math.MaxUint64/12)), Imported: d.IntN(4) == 0,
	}
	c.Workspace, c.Signs = workspaceOf(c.Link), sign.Set(c.ID>>32)
	for _, a := range clickstore.Attributes {
		*a.Of(&c) = d.text()
	}
	if d.IntN(4) > 0 || c.Bot == "" {
		c.Bot, c.BotReason = "", ""
	}
	return c
}

// batch returns new clicks, mixed with repeats that were enriched differently. With oneDay, few rollups are touched.
func (d *dice) batch(size int, oneDay bool) []clickstore.Click {
	var clicks []clickstore.Click
	midnight := d.instant().Truncate(day)
	for range size {
		at := d.instant()
		if oneDay {
			at = midnight.Add(at.Sub(at.Truncate(day)))
		}
		c := d.click(at)
		if len(d.made) > 0 && d.IntN(5) == 0 {
			if first := pick(d, d.made...); !oneDay || first.Time.Truncate(day).Equal(midnight) {
				c.Workspace, c.Link, c.Time, c.ID = first.Workspace, first.Link, first.Time, first.ID
			}
		}
		clicks, d.made = append(clicks, c), append(d.made, c)
	}
	return clicks
}

func (d *dice) conversions(clicks []clickstore.Click, size int) []clickstore.Conversion {
	conversions := make([]clickstore.Conversion, size)
	for i := range conversions {
		c := pick(d, clicks[:min(len(clicks), 2*size)]...)
		conversions[i] = clickstore.Conversion{
			ID: d.Uint64N(200) * (math.MaxUint64 / 200), Workspace: c.Workspace, Link: c.Link, ClickTime: c.Time, ClickID: c.ID,
			Time: c.Time.Add(3 * day), Name: d.text(), ExternalID: d.text(), Currency: pick(d, "", "EUR", "USD"),
		}
		if conversions[i].Currency != "" {
			conversions[i].Amount = pick(d, 0, 199_900, -50_000, 1<<53+1+d.Int64N(9))
		}
	}
	return conversions
}

func (d *dice) dimension() clickstore.Dimension {
	return pick(d, clickstore.ByDomain, pick(d, clickstore.Attributes...).Name, pick(d, clickstore.Attributes...).Name)
}

// query returns a query and the edges of its buckets.
func (d *dice) query() (clickstore.Query, []time.Time) {
	zone, err := time.LoadLocation(pick(d, "UTC", "Asia/Kathmandu", "Europe/Berlin", "Europe/London", "America/Los_Angeles", "Pacific/Chatham"))
	if err != nil {
		panic(err)
	}
	first := time.Date(start.Year(), start.Month(), start.Day()-1+d.IntN(3), 0, 0, 0, 0, zone)
	edges := []time.Time{first}
	switch last := first.AddDate(0, 0, 1+d.IntN(randomDays+1)); d.IntN(5) {
	case 0:
		for t := first; t.Before(last); edges = append(edges, t) {
			t = t.Add(time.Hour)
		}
	case 1:
		edges = []time.Time{start.Add(-time.Hour), d.instant(), d.instant(), d.instant(), start.Add(randomDays * day)}
		slices.SortFunc(edges, time.Time.Compare)
		edges = slices.Compact(edges)[d.IntN(2):]
	default:
		for t := first; t.Before(last); edges = append(edges, t) {
			t = t.AddDate(0, 0, 1)
		}
	}
	q := clickstore.Query{Workspace: pick[int64](d, 1, 1, 1, 2), From: edges[0], To: edges[len(edges)-1], Traffic: pick(d, clickstore.Human, clickstore.Bots, clickstore.All)}
	for d.IntN(5) == 0 {
		q.Filters = append(q.Filters, clickstore.Filter{Dimension: d.dimension(), Values: []string{d.text(), d.text(), "2", "\xff"}[d.IntN(3):], Exclude: d.IntN(2) == 0})
	}
	for d.IntN(4) == 0 {
		q.Events = append(q.Events, clickstore.Filter{Dimension: clickstore.ByEvent, Values: []string{d.text(), d.text(), d.text(), "\xff"}[d.IntN(4):], Exclude: d.IntN(2) == 0})
	}
	for d.IntN(6) == 0 {
		set := clickstore.LinkSet{Exclude: d.IntN(2) == 0}
		for range d.IntN(8) {
			set.IDs = append(set.IDs, d.link())
		}
		for unused := range pick[int64](d, 0, 500) {
			set.IDs = append(set.IDs, 1000+3*unused)
		}
		q.Links = append(q.Links, set)
	}
	return q, edges
}

// view returns a query with filters that keep a good part of the clicks.
func (d *dice) view() clickstore.Query {
	q := clickstore.Query{Workspace: 1}
	for len(q.Filters)+len(q.Links) == 0 {
		for d.IntN(2) == 0 {
			q.Filters = append(q.Filters, clickstore.Filter{Dimension: d.pageDimension(), Values: []string{"", d.text(), "2", "\xff"}, Exclude: d.IntN(2) == 0})
		}
		switch d.IntN(5) {
		case 0:
			q.Links = []clickstore.LinkSet{{IDs: []int64{1 + d.Int64N(3)}}}
		case 1:
			q.Links = []clickstore.LinkSet{{IDs: []int64{1, 2, 3, d.link(), d.link()}, Exclude: d.IntN(2) == 0}, {IDs: []int64{d.link()}, Exclude: true}}
			for unused := range int64(300) {
				q.Links[0].IDs = append(q.Links[0].IDs, 1000+3*unused)
			}
		}
	}
	return q
}

// pageDimension favours what the analytics page opens with, so that a filter and a breakdown often share a dimension.
func (d *dice) pageDimension() clickstore.Dimension {
	return pick(d, "country", "country", "device", "bot", d.dimension())
}

// pageGrouping is grouping as the page asks, with or without a comparison.
func (d *dice) pageGrouping() clickstore.Grouping {
	g := d.grouping()
	if g.By != clickstore.ByTag {
		g.By, g.Search = pick(d, clickstore.ByLink, d.pageDimension(), d.pageDimension()), ""
		g.Among = pick(d, nil, nil, []string{"", d.text(), "1", "2", "10"})
	}
	return g
}

func (d *dice) grouping() clickstore.Grouping {
	g := clickstore.Grouping{
		By:   pick(d, clickstore.ByLink, clickstore.ByTag, d.dimension(), d.dimension(), d.dimension()),
		Sort: pick(d, clickstore.ByClicks, clickstore.ByVisitors, clickstore.ByConversions, clickstore.ByRevenue), Limit: pick(d, 3, 100, 100),
		Rates: modelRates,
	}
	switch g.By {
	case clickstore.ByLink, clickstore.ByDomain:
	case clickstore.ByTag:
		for range d.IntN(20) {
			if tagged := (clickstore.Tagged{Link: d.link(), Tag: d.text()}); !slices.Contains(g.Tags, tagged) {
				g.Tags = append(g.Tags, tagged)
			}
		}
	default:
		g.Search = pick(d, "", "", "", "zÜr", "%", ".", "'")
	}
	return g
}
