package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
)

// analyticsPage is one view of the analytics page.
type analyticsPage struct {
	name string
	// Query is what the view selects, in the click store's terms.
	clickstore.Query
	// filters and comparison are parameters of the API, each starting with "&".
	filters, comparison string
	// versus is the segment that the view is compared with, if any.
	versus []clickstore.Filter
	// token is that of the shared report which the view is.
	token string
	// allMeasures makes every request ask for visitors and conversions, as a client that does not know omit does.
	allMeasures bool
}

// lastDays returns the page for all links over the last days in Asia/Kathmandu, whose midnight is at 18:15 UTC.
func lastDays(name string, days int) (analyticsPage, error) {
	zone, err := time.LoadLocation("Asia/Kathmandu")
	if err != nil {
		return analyticsPage{}, err
	}
	year, month, day := time.Now().In(zone).Date()
	to := time.Date(year, month, day+1, 0, 0, 0, 0, zone)
	return analyticsPage{name: name, Query: clickstore.Query{Workspace: account.FirstWorkspace, From: to.AddDate(0, 0, -days), To: to, Traffic: clickstore.Human}}, nil
}

// requests returns what dashboard/src/analytics asks for when the page opens, by name.
func (p analyticsPage) requests() map[string]string {
	selection := fmt.Sprintf("from=%s&to=%s&tz=%s%s", p.From.Format(time.DateOnly), p.To.AddDate(0, 0, -1).Format(time.DateOnly), p.From.Location(), p.filters)
	if p.token != "" {
		selection += "&report_token=" + url.QueryEscape(p.token)
	}
	compared, tiles := selection+p.comparison, selection+p.comparison
	if p.comparison == "" {
		tiles += "&compare=previous"
	}
	clicksAlone, noVisitors := "&omit=visitors,conversions", "&omit=visitors"
	if p.allMeasures {
		clicksAlone, noVisitors = "", ""
	}
	card := "breakdown?" + compared + clicksAlone
	requests := map[string]string{
		"summary": "summary?" + tiles,
		"series":  "timeseries?" + compared + clicksAlone + "&interval=week",
		"link":    card + "&by=link&limit=8",
		"country": card + "&by=country&limit=300",
		"source":  card + "&by=source&limit=8",
		"device":  card + "&by=device&limit=8",
		"bot":     card + "&by=bot&limit=6&traffic=bot",
		"heatmap": "heatmap?" + selection,
		"event":   "breakdown?" + selection + noVisitors + "&by=event&limit=9&sort=conversions",
	}
	if strings.HasPrefix(p.filters, "&link=") {
		requests["destination"] = card + "&by=destination&limit=8"
		delete(requests, "link")
	}
	if p.token == "" {
		requests["latest"] = "clicks?" + selection + "&limit=8"
	}
	return requests
}

// opened is one opening of a page.
type opened struct {
	// whole is the time to the last answer, and firstCard that to the first ranking.
	whole, firstCard time.Duration
	// costs are the server's own times, and answers the bodies, by request.
	costs   map[string]time.Duration
	answers map[string][]byte
}

// open sends the page's requests at once, as a browser does. The funnel is asked for once the summary shows conversions.
func (p analyticsPage) open(b *bench, c harness.Client) (opened, error) {
	if p.token != "" {
		c.Key = ""
	}
	o := opened{costs: map[string]time.Duration{}, answers: map[string][]byte{}}
	requests, began := p.requests(), time.Now()
	var mu sync.Mutex
	var failures error
	ask := func(name string) {
		reply, err := c.Send(b.ctx, http.MethodGet, "/stats/"+requests[name], nil)
		if err == nil && reply.Status != http.StatusOK {
			err = fmt.Errorf("%s of %s: status %d: %.300s", name, p.name, reply.Status, reply.Body)
		}
		mu.Lock()
		defer mu.Unlock()
		failures, o.answers[name] = errors.Join(failures, err), reply.Body
		o.costs[name], _ = time.ParseDuration(strings.TrimPrefix(reply.Header.Get("Server-Timing"), "query;dur=") + "ms") // It only explains.
		if o.firstCard == 0 && name != "event" && strings.HasPrefix(requests[name], "breakdown") {
			o.firstCard = time.Since(began)
		}
	}
	var all sync.WaitGroup
	for name := range requests {
		if name != "summary" && name != "event" {
			all.Go(func() { ask(name) })
		}
	}
	ask("summary")
	ask("event")
	all.Wait()
	o.whole = time.Since(began)
	return o, failures
}

// openings are the openings of one page.
type openings []opened

func (all openings) median(of func(opened) time.Duration) time.Duration {
	times := make([]time.Duration, len(all))
	for i, o := range all {
		times[i] = of(o)
	}
	return median(times)
}

func (all openings) whole() time.Duration {
	return all.median(func(o opened) time.Duration { return o.whole })
}

// profile lists the server's time for each request of the median opening. A shared scan is paid for by whichever
// requests come first, so each request's own median would hide it.
func (all openings) profile() string {
	sorted := slices.SortedFunc(slices.Values(all), func(a, b opened) int { return int(a.whole - b.whole) })
	middle, slowest := sorted[len(sorted)/2], sorted[len(sorted)-1]
	var times []string
	for _, name := range slices.Sorted(maps.Keys(middle.costs)) {
		times = append(times, name+" "+showTime(middle.costs[name]))
	}
	dearest := slices.MaxFunc(slices.Collect(maps.Keys(slowest.costs)), func(a, b string) int { return int(slowest.costs[a] - slowest.costs[b]) })
	return fmt.Sprintf("%s; at worst %s, with %s %s", strings.Join(times, ", "), showTime(slowest.whole), dearest, showTime(slowest.costs[dearest]))
}

// numbers are the measures in an answer of the API.
type numbers struct {
	Value                               string
	Clicks, Visitors, Bots, Conversions int64
	Revenue                             map[string]float64
}

func numbersOf(value string, c clickstore.Counts) numbers {
	n := numbers{Value: value, Clicks: c.Clicks, Visitors: c.Visitors, Conversions: c.Conversions, Revenue: map[string]float64{}}
	for code, amount := range c.Revenue {
		n.Revenue[code] = float64(amount) / currency.Scale
	}
	return n
}

// shown is what a page shows, without what changes with the time at which it was asked.
type shown struct {
	Summary struct {
		numbers
		Compared numbers
	}
	Lists   map[string][]numbers
	Heatmap struct{ Clicks [][]int64 }
}

func (o opened) shown() (s shown, err error) {
	s.Lists = map[string][]numbers{}
	for name, body := range o.answers {
		switch name {
		case "summary":
			err = errors.Join(err, json.Unmarshal(body, &s.Summary))
		case "heatmap":
			err = errors.Join(err, json.Unmarshal(body, &s.Heatmap))
		case "latest":
		default:
			var list struct{ Items []numbers }
			err = errors.Join(err, json.Unmarshal(body, &list))
			s.Lists[name] = list.Items
		}
	}
	return s, err
}

// check holds what a page showed to plain scans of the raw rows, and its other numbers to adding up to those.
func (p analyticsPage) check(b *bench, plain clickstore.Reader, s shown) error {
	differs := func(what string, want, got any) error {
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			return fmt.Errorf("%s of %s (-plain +API):\n%.2000s", what, p.name, diff)
		}
		return nil
	}
	totalsOf := func(q clickstore.Query) (numbers, error) {
		totals, err := plain.Totals(b.ctx, q)
		n := numbersOf("", totals.Counts)
		n.Bots = totals.Bots
		return n, err
	}
	want, err := totalsOf(p.Query)
	if err == nil && want.Clicks == 0 {
		err = errors.New(p.name + " has no clicks")
	}
	err = errors.Join(err, differs("the totals", want, s.Summary.numbers))
	if segment := p.Query; p.versus != nil {
		segment.Filters = p.versus
		want, failure := totalsOf(segment)
		err = errors.Join(err, failure, differs("the compared totals", want, s.Summary.Compared))
	}
	q := p.Query
	q.Omit = clickstore.Omitted{Visitors: true, Conversions: true}
	groups, failure := plain.Breakdown(b.ctx, q, clickstore.Grouping{By: "country", Limit: 300})
	var countries []numbers
	for _, group := range groups {
		countries = append(countries, numbersOf(group.Value, group.Counts))
	}
	// A comparison adds the values that only the other side has.
	got := slices.DeleteFunc(s.Lists["country"], func(n numbers) bool { return n.Clicks == 0 })
	err = errors.Join(err, failure, differs("the countries", countries, got))

	sums := map[string]int64{}
	for _, name := range []string{"series", "device"} {
		for _, n := range s.Lists[name] {
			sums[name] += n.Clicks
		}
	}
	for _, clicks := range slices.Concat(s.Heatmap.Clicks...) {
		sums["heatmap"] += clicks
	}
	for _, n := range s.Lists["event"] {
		sums["event"] += n.Conversions
	}
	maps.DeleteFunc(sums, func(_ string, sum int64) bool { return sum == 0 })
	wantSums := map[string]int64{"series": want.Clicks, "device": want.Clicks, "heatmap": want.Clicks}
	if want.Conversions > 0 {
		wantSums["event"] = want.Conversions
	}
	return errors.Join(err, differs("the sums", wantSums, sums))
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }
