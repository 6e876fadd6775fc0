package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/pkg/clickhouse"
	"github.com/hoptrail/hoptrail/pkg/clicksql"
	"github.com/hoptrail/hoptrail/pkg/duckdb"
)

// clicksSetting replaces the number of clicks in the statistics benchmarks.
const clicksSetting = "HOPTRAIL_BENCH_CLICKS"

// sampleStore fills a new click store with a year of sample clicks.
type sampleStore func(b *bench, clicks int) (*clicksql.Store, error)

func benchDuckDB(b *bench) error {
	return benchStatistics(b, "DuckDB", sized(b, 500_000, 10_000_000), func(b *bench, clicks int) (*clicksql.Store, error) {
		data, err := runDemo(b, clicks)
		if err != nil {
			return nil, err
		}
		// These are serve's defaults.
		options := duckdb.Options{Memory: 1 << 30, Threads: max(1, runtime.GOMAXPROCS(0)/2)}
		return duckdb.Open(b.ctx, filepath.Join(data, "clicks.duckdb"), options)
	})
}

func benchClickHouse(b *bench) error {
	return benchStatistics(b, "ClickHouse", sized(b, 500_000, 100_000_000), func(b *bench, clicks int) (*clicksql.Store, error) {
		stack, err := cluster.NewStack()
		if err != nil {
			return nil, err
		}
		b.cleanup(func() {
			if err := stack.Drop(); err != nil {
				b.progress("cannot drop the sample: %v", err)
			}
		})
		if _, err := runDemo(b, clicks, "HOPTRAIL_CLICKHOUSE="+stack.ClickHouse); err != nil {
			return nil, err
		}
		if err := awaitMerges(b, stack); err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
		defer cancel()
		return clickhouse.Open(ctx, stack.ClickHouse, slog.Default())
	})
}

// runDemo returns the data folder that `hoptrail demo` has filled. The command also builds the rollups.
func runDemo(b *bench, clicks int, env ...string) (string, error) {
	b.progress("loading %s clicks", humanize.Comma(int64(clicks)))
	data := filepath.Join(b.dir, strconv.Itoa(clicks))
	demo, err := harness.Command("demo", "--data", data, "--clicks", strconv.Itoa(clicks))
	if err != nil {
		return "", err
	}
	demo.Env = append(demo.Env, env...)
	if output, err := demo.CombinedOutput(); err != nil {
		return "", fmt.Errorf("hoptrail demo: %w: %s", err, output[max(0, len(output)-500):])
	}
	return data, nil
}

// awaitMerges lets the server finish the merges that the load set off, which would slow both sides of a ratio.
func awaitMerges(b *bench, stack *cluster.Stack) error {
	db, err := stack.OpenClickHouse()
	if err != nil {
		return err
	}
	defer db.Close()
	return b.await("ClickHouse's merges", 5*time.Minute, time.Second, func() (idle bool, err error) {
		err = db.QueryRowContext(b.ctx, "SELECT count() = 0 FROM system.merges WHERE database = currentDatabase()").Scan(&idle)
		return idle, err
	})
}

func benchStatistics(b *bench, name string, clicks int, sample sampleStore) error {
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
	var stores [2]*clicksql.Store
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
