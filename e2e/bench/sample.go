package main

import (
	"cmp"
	"context"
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
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
)

// keepSetting names a folder in which samples outlast the run, since loading one takes far longer than measuring it.
const keepSetting = "HOPTRAIL_BENCH_KEEP"

// sample is a data folder with a year of clicks. The year ends when it is loaded, so a kept one serves for that day only.
type sample struct {
	data   string
	clicks int
}

func (b *bench) sample(store string, clicks int) sample {
	name := fmt.Sprintf("%s-%d-%s", store, clicks, time.Now().UTC().Format(time.DateOnly))
	return sample{filepath.Join(cmp.Or(os.Getenv(keepSetting), b.dir), name), clicks}
}

// receipt is the file that marks a sample as whole. It holds the address of its ClickHouse database, if any.
func (s sample) receipt() string { return s.data + ".loaded" }

// load runs `hoptrail demo`, which also builds the rollups.
func (s sample) load(b *bench, clickHouse string) error {
	b.progress("loading %s clicks", humanize.Comma(int64(s.clicks)))
	demo, err := harness.Command("demo", "--data", s.data, "--clicks", strconv.Itoa(s.clicks), "--clickhouse="+clickHouse)
	if err != nil {
		return err
	}
	if output, err := demo.CombinedOutput(); err != nil {
		return fmt.Errorf("hoptrail demo: %w: %s", err, output[max(0, len(output)-500):])
	}
	return os.WriteFile(s.receipt(), []byte(clickHouse), 0o600)
}

// sampleFolder returns the data folder of a single machine with a year of clicks.
func sampleFolder(b *bench, clicks int) (string, error) {
	s := b.sample("duckdb", clicks)
	if _, err := os.Stat(s.receipt()); err == nil {
		return s.data, nil
	}
	return s.data, s.load(b, "")
}

func sampleDuckDB(b *bench, clicks int) (*clickstore.Store, error) {
	data, err := sampleFolder(b, clicks)
	if err != nil {
		return nil, err
	}
	// These are serve's defaults.
	options := duckdb.Options{Memory: 1 << 30, Threads: max(1, runtime.GOMAXPROCS(0)/2)}
	return duckdb.Open(b.ctx, filepath.Join(data, "clicks.duckdb"), options)
}

func sampleClickHouse(b *bench, clicks int) (*clickstore.Store, error) {
	newStack := b.newStack
	if os.Getenv(keepSetting) != "" {
		newStack = cluster.NewStack
	}
	stack, err := newStack()
	if err != nil {
		return nil, err
	}
	s := b.sample("clickhouse", clicks)
	if kept, err := os.ReadFile(s.receipt()); err == nil {
		stack.ClickHouse = string(kept)
	} else if err := s.load(b, stack.ClickHouse); err != nil {
		return nil, err
	}
	if err := awaitMerges(b, stack); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	return clickhouse.Open(ctx, stack.ClickHouse, slog.Default())
}

// awaitMerges lets the server finish the merges that a load set off, which would slow both sides of a ratio.
func awaitMerges(b *bench, stack *cluster.Stack) error {
	db, err := stack.OpenClickHouse()
	if err != nil {
		return err
	}
	defer db.Close()
	return b.await("ClickHouse's merges", 10*time.Minute, time.Second, func() (idle bool, err error) {
		err = db.QueryRowContext(b.ctx, "SELECT count() = 0 FROM system.merges").Scan(&idle)
		return idle, err
	})
}
