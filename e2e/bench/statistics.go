package main

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// clicksSetting replaces the number of clicks in the statistics benchmarks.
	clicksSetting = "HOPTRAIL_BENCH_CLICKS"
	// loadSetting, if set, ends them once their samples are ready to be kept.
	loadSetting = "HOPTRAIL_BENCH_LOAD_ONLY"

	newFilters = "two filters never seen before"
)

func benchDuckDB(b *bench) error {
	return benchStatistics(b, "DuckDB", sized(b, 500_000, 10_000_000))
}

func benchClickHouse(b *bench) error {
	return benchStatistics(b, "ClickHouse", sized(b, 500_000, 100_000_000))
}

func benchStatistics(b *bench, engine string, clicks int) (err error) {
	if setting := os.Getenv(clicksSetting); setting != "" {
		if clicks, err = strconv.Atoi(setting); err != nil || clicks < 100_000 {
			return errors.New(clicksSetting + " must be a whole number of at least 100000")
		}
	}
	var sites [2]*analyticsSite
	for i, size := range []int{clicks / 10, clicks} {
		sites[i] = &analyticsSite{b: b}
		if sites[i].multiplied, err = b.multiplied(engine, size); err != nil {
			return err
		}
		if err := sites[i].prepare(); err != nil {
			return err
		}
	}
	if os.Getenv(loadSetting) != "" {
		return nil
	}
	if err := measureSites(b, sites[:]); err != nil {
		return err
	}
	return sites[1].reportRows(fmt.Sprintf("%s, %s clicks: ", engine, humanize.Comma(int64(clicks))), sites[1].times, sites[0].times)
}

func (s *analyticsSite) reportRows(prefix string, times, tenth map[string]openings) error {
	report := func(what string, figure, baseline time.Duration, goal target) {
		s.b.report(row{prefix + what, showTime(figure), showTime(baseline), over(figure, baseline), goal})
	}
	year := times[s.year.name].whole()
	report("no filter, beside every measure in every request", year, times[s.allMeasures.name].whole(), atMost(1))
	report(s.halfYears.name, times[s.halfYears.name].whole(), times[s.halfYear.name].whole(), atMost(2))
	narrow := []analyticsPage{s.versus, s.link, s.tag, s.report, s.usedFilters}
	for _, p := range narrow {
		report(p.name, times[p.name].whole(), year, atMost(2))
	}
	unseen := times[newFilters]
	report(newFilters, unseen.whole(), year, atMost(6))
	report("their first card, beside their whole page", unseen.median(func(o opened) time.Duration { return o.firstCard }), unseen.whole(), atMost(1))
	for _, p := range append([]analyticsPage{s.year, s.halfYears}, narrow...) {
		report(p.name+", beside a tenth of the clicks", times[p.name].whole(), tenth[p.name].whole(), atMost(2))
	}
	rollups, err := s.bytes(s.b.ctx, rollupTables...)
	if err != nil {
		return err
	}
	raw, err := s.bytes(s.b.ctx, "clicks", "conversions")
	perClick := func(bytes int64) float64 { return float64(bytes) / float64(s.clicks) }
	s.b.report(row{
		what: prefix + "rollups for each click, beside the raw rows", figure: fmt.Sprintf("%.1f bytes", perClick(rollups)),
		baseline: fmt.Sprintf("%.1f bytes", perClick(raw)), target: goal("10 bytes or less", perClick(rollups) <= 10),
	})
	return err
}

// measureSites opens every view several times while clicks and conversions arrive, and then checks what each shows.
func measureSites(b *bench, sites []*analyticsSite) (err error) {
	for _, s := range sites {
		if err := s.awaitMerges(b); err != nil {
			return err
		}
		if s.server, err = s.serve(); err != nil {
			return err
		}
	}
	b.progress("measuring")
	var stops []func() error
	for _, s := range sites {
		stops = append(stops, s.keepBusy(s.server.Client))
	}
	err = openPages(b, sites)
	for _, stop := range stops {
		err = errors.Join(err, stop())
	}
	for _, s := range sites {
		if err == nil {
			err = s.checkPages([]analyticsPage{s.halfYears, s.versus, s.link, s.tag, s.report, s.usedFilters, s.unseen})
		}
	}
	return err
}

func (s *analyticsSite) pages() []analyticsPage {
	return []analyticsPage{s.year, s.allMeasures, s.halfYear, s.halfYears, s.versus, s.link, s.tag, s.report, s.usedFilters}
}

// openPages takes the views and the sites in turns, so that what else the machine does slows them alike. New filters
// come last, since upkeep soon starts to roll them up.
func openPages(b *bench, sites []*analyticsSite) (err error) {
	open := func(s *analyticsSite, p analyticsPage) {
		if err == nil {
			var o opened
			o, err = p.open(b, s.server.Client)
			s.times[p.name] = append(s.times[p.name], o)
		}
	}
	for round := range 1 + sized(b, 3, 7) {
		for i := range sites[0].pages() {
			for _, s := range sites {
				// The first round only fills the caches.
				if round <= 1 && i == 0 {
					s.times = map[string]openings{}
				}
				open(s, s.pages()[i])
			}
		}
	}
	for _, s := range slices.Backward(sites) {
		for _, unused := range []string{"XA", "XB", "XC"} {
			s.unseen = s.withFilters(newFilters, unused)
			open(s, s.unseen)
		}
		for _, p := range append(s.pages(), s.unseen) {
			if err == nil {
				b.progress("%s clicks, %s: %s (%s)", humanize.Comma(int64(s.clicks)), p.name, showTime(s.times[p.name].whole()), s.times[p.name].profile())
			}
		}
	}
	return err
}

// checkPages waits until the pages have stopped changing, ends the server, and holds them to plain scans.
func (s *analyticsSite) checkPages(pages []analyticsPage) error {
	s.b.progress("checking the answers")
	var last []shown
	err := s.b.await("the answers to stop changing", 10*time.Minute, time.Second, func() (bool, error) {
		before := last
		last = nil
		for _, p := range pages {
			o, err := p.open(s.b, s.server.Client)
			if err != nil {
				return false, err
			}
			page, err := o.shown()
			if err != nil {
				return false, err
			}
			if p.versus == nil {
				// The period before ends as far into it as the present one has come, so its numbers keep changing.
				page.Summary.Compared = numbers{}
			}
			last = append(last, page)
		}
		return reflect.DeepEqual(before, last), nil
	})
	if err = errors.Join(err, s.server.Stop()); err != nil {
		return err
	}
	return s.withStore(s.b, func(store *clickstore.Store) error {
		for i, p := range pages {
			if err := p.check(s.b, store.Plain(), last[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func over(a, b time.Duration) float64 { return float64(a) / float64(b) }
