package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// clicksSetting replaces the number of clicks in the statistics benchmarks.
const clicksSetting = "HOPTRAIL_BENCH_CLICKS"

func benchDuckDB(b *bench) error {
	return benchStatistics(b, "DuckDB", sized(b, 500_000, 10_000_000), sampleDuckDB)
}

func benchClickHouse(b *bench) error {
	return benchStatistics(b, "ClickHouse", sized(b, 500_000, 100_000_000), sampleClickHouse)
}

func benchStatistics(b *bench, name string, clicks int, sample func(*bench, int) (*clickstore.Store, error)) error {
	if setting := os.Getenv(clicksSetting); setting != "" {
		var err error
		if clicks, err = strconv.Atoi(setting); err != nil || clicks < 1000 {
			return errors.New(clicksSetting + " must be a whole number of at least 1000")
		}
	}
	name = fmt.Sprintf("%s, %s clicks", name, humanize.Comma(int64(clicks)))
	year, err := lastDays(365)
	if err != nil {
		return err
	}
	var stores [2]*clickstore.Store
	var times [2]time.Duration
	for i, size := range []int{clicks / 10, clicks} {
		if stores[i], err = sample(b, size); err != nil {
			return err
		}
		defer stores[i].Close()
	}
	b.progress("measuring")
	for i := range stores {
		if times[i], _, err = year.timed(b, stores[i], 7); err != nil {
			return err
		}
	}
	store := stores[1]
	usage, err := store.Usage(b.ctx)
	if err != nil {
		return err
	}
	if usage.Clicks[year.Workspace] != int64(clicks) {
		return fmt.Errorf("%d clicks are stored, not %d", usage.Clicks[year.Workspace], clicks)
	}
	fast, plain, err := year.compare(b, store, sized(b, 3, 1))
	if err != nil {
		return err
	}
	b.report(row{name + ": the analytics page, all links, a year (plain scans over rollups)", showTime(fast), showTime(plain), over(plain, fast), atLeast(20)})
	b.report(row{name + ": the same, beside a tenth of the clicks", showTime(times[1]), showTime(times[0]), over(times[1], times[0]), atMost(3)})
	narrow, err := narrowPages(b, store, year)
	if err != nil {
		return err
	}
	for _, p := range narrow {
		if fast, plain, err = p.compare(b, store, 3); err != nil {
			return err
		}
		b.report(row{name + ": the analytics page, " + p.name, showTime(fast), showTime(plain), over(fast, plain), atMost(1)})
	}
	perClick := float64(usage.Bytes) / float64(clicks)
	size := row{what: name + ": stored per click, with conversions and rollups", figure: fmt.Sprintf("%.1f bytes", perClick)}
	if store.Shared() {
		size.target = goal("40 bytes or less", perClick <= 40)
	}
	b.report(size)
	return nil
}

func over(a, b time.Duration) float64 { return float64(a) / float64(b) }
