package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// analyticsPage is the queries that the analytics page makes when it opens.
type analyticsPage struct {
	clickstore.Query
	name        string
	days, hours []time.Time
}

// lastDays returns the page for all links over the last days in Asia/Kathmandu, whose midnight is at 18:15 UTC.
func lastDays(days int) (analyticsPage, error) {
	zone, err := time.LoadLocation("Asia/Kathmandu")
	if err != nil {
		return analyticsPage{}, err
	}
	year, month, day := time.Now().In(zone).Date()
	to := time.Date(year, month, day+1, 0, 0, 0, 0, zone)
	p := analyticsPage{
		Query: clickstore.Query{Workspace: account.FirstWorkspace, From: to.AddDate(0, 0, -days), To: to, Traffic: clickstore.Human},
		name:  fmt.Sprintf("all links, %d days", days),
	}
	for t := p.From; !t.After(to); t = t.Add(time.Hour) {
		if p.hours = append(p.hours, t); t.Hour() == 0 {
			p.days = append(p.days, t)
		}
	}
	return p, nil
}

// narrowPages returns the busiest link's year, and 30 days with and without filters.
func narrowPages(b *bench, store clickstore.Reader, year analyticsPage) ([]analyticsPage, error) {
	busiest, err := store.Breakdown(b.ctx, year.Query, clickstore.Grouping{By: clickstore.ByLink, Limit: 1})
	if err != nil {
		return nil, err
	}
	id, err := strconv.ParseInt(busiest[0].Value, 10, 64)
	if err != nil {
		return nil, err
	}
	year.name, year.Links = "the busiest link, a year", []clickstore.LinkSet{{IDs: []int64{id}}}
	month, err := lastDays(30)
	filtered := month
	filtered.name, filtered.Filters = "30 days, two filters", []clickstore.Filter{
		{Dimension: "country", Values: []string{"US", "DE"}}, {Dimension: "device", Values: []string{"desktop"}, Exclude: true},
	}
	return []analyticsPage{year, month, filtered}, err
}

// timed makes the page's queries one after another, and returns the sum of their median times and their answers.
func (p analyticsPage) timed(b *bench, store clickstore.Reader, runs int) (total time.Duration, answers map[string]any, err error) {
	type query struct {
		name string
		ask  func() (any, error)
	}
	queries := []query{
		{"totals", func() (any, error) { return store.Totals(b.ctx, p.Query) }},
		{"series", func() (any, error) { return store.Series(b.ctx, p.Query, p.days) }},
		{"heat map", func() (any, error) { return store.Volume(b.ctx, p.Query, p.hours) }},
		{"newest", func() (any, error) { return store.Clicks(b.ctx, p.Query, clickstore.Position{}, 20) }},
	}
	for _, by := range []clickstore.Dimension{clickstore.ByLink, "referrer", "country", "device"} {
		queries = append(queries, query{string(by), func() (any, error) {
			return store.Breakdown(b.ctx, p.Query, clickstore.Grouping{By: by, Sort: clickstore.ByClicks, Limit: 250})
		}})
	}
	answers = map[string]any{}
	var times []string
	for _, q := range queries {
		took, err := timed(runs, func() (err error) {
			answers[q.name], err = q.ask()
			return err
		})
		if err != nil {
			return 0, nil, fmt.Errorf("%s of %s: %w", q.name, p.name, err)
		}
		total, times = total+took, append(times, q.name+" "+showTime(took))
	}
	b.progress("%s: %s", p.name, strings.Join(times, ", "))
	return total, answers, nil
}

// compare times the page with rollups and with plain scans of de-duplicated rows, and checks that the answers agree.
func (p analyticsPage) compare(b *bench, store *clickstore.Store, plainRuns int) (fast, plain time.Duration, err error) {
	fast, got, err := p.timed(b, store, max(plainRuns, 3))
	if err != nil {
		return 0, 0, err
	}
	p.name += " (plain)"
	plain, want, err := p.timed(b, store.Plain(), plainRuns)
	if err != nil {
		return 0, 0, err
	}
	if diff := cmp.Diff(want, got); diff != "" {
		return 0, 0, fmt.Errorf("%s: the answers differ (-plain +rollups):\n%.2000s", p.name, diff)
	}
	return fast, plain, nil
}
