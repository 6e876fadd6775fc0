package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/e2e/harness"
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

// demo runs `hoptrail demo`, which also builds the rollups.
func (s sample) demo(b *bench, clicks int, clickHouse string) error {
	b.progress("loading %s clicks", humanize.Comma(int64(clicks)))
	if err := os.RemoveAll(s.data); err != nil {
		return err
	}
	demo, err := harness.Command("demo", "--data", s.data, "--clicks", strconv.Itoa(clicks), "--clickhouse="+clickHouse)
	if err != nil {
		return err
	}
	if output, err := demo.CombinedOutput(); err != nil {
		return fmt.Errorf("hoptrail demo: %w: %s", err, output[max(0, len(output)-500):])
	}
	return nil
}

// sampleFolder returns the data folder of a single machine with a year of clicks.
func sampleFolder(b *bench, clicks int) (string, error) {
	s := b.sample("duckdb", clicks)
	if _, err := os.Stat(s.receipt()); err == nil {
		return s.data, nil
	}
	if err := s.demo(b, clicks, ""); err != nil {
		return "", err
	}
	return s.data, os.WriteFile(s.receipt(), nil, 0o600)
}
