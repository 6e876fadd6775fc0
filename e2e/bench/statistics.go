package main

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/e2e/harness"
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
	var times [2]map[string]openings
	for i, site := range sites {
		if times[i], err = site.measure(); err != nil {
			return err
		}
	}
	return sites[1].reportRows(fmt.Sprintf("%s, %s clicks: ", engine, humanize.Comma(int64(clicks))), times[1], times[0])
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

// measure opens every view several times while clicks and conversions arrive, and then checks what each shows.
func (s *analyticsSite) measure() (map[string]openings, error) {
	if err := s.awaitMerges(s.b); err != nil {
		return nil, err
	}
	server, err := s.serve()
	if err != nil {
		return nil, err
	}
	s.b.progress("measuring %s clicks", humanize.Comma(int64(s.clicks)))
	stop := s.keepBusy(server.Client)
	times, unseen, err := s.openPages(server.Client)
	if err = errors.Join(err, stop()); err != nil {
		return nil, err
	}
	return times, s.checkPages(server, []analyticsPage{s.halfYears, s.versus, s.link, s.tag, s.report, s.usedFilters, unseen})
}

// openPages takes the views in turns, so that what else the machine does slows them alike. New filters come last, since
// upkeep soon starts to roll them up.
func (s *analyticsSite) openPages(c harness.Client) (times map[string]openings, unseen analyticsPage, err error) {
	times = map[string]openings{}
	open := func(p analyticsPage) {
		if err == nil {
			var o opened
			o, err = p.open(s.b, c)
			times[p.name] = append(times[p.name], o)
		}
	}
	pages := []analyticsPage{s.year, s.allMeasures, s.halfYear, s.halfYears, s.versus, s.link, s.tag, s.report, s.usedFilters}
	for round := range 1 + sized(s.b, 3, 7) {
		if round == 1 {
			// The first round only fills the caches.
			clear(times)
		}
		for _, p := range pages {
			open(p)
		}
	}
	for _, unused := range []string{"XA", "XB", "XC"} {
		unseen = s.withFilters(newFilters, unused)
		open(unseen)
	}
	for _, p := range append(pages, unseen) {
		if err == nil {
			s.b.progress("%s: %s (%s)", p.name, showTime(times[p.name].whole()), times[p.name].profile())
		}
	}
	return times, unseen, err
}

// checkPages waits until the pages have stopped changing, ends the server, and holds them to plain scans.
func (s *analyticsSite) checkPages(server *harness.Process, pages []analyticsPage) error {
	s.b.progress("checking the answers")
	var last []shown
	err := s.b.await("the answers to settle", 10*time.Minute, time.Second, func() (bool, error) {
		before := last
		last = nil
		for _, p := range pages {
			o, err := p.open(s.b, server.Client)
			if err != nil {
				return false, err
			}
			page, err := o.shown()
			if err != nil {
				return false, err
			}
			last = append(last, page)
		}
		return reflect.DeepEqual(before, last), nil
	})
	if err = errors.Join(err, server.Stop()); err != nil {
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
