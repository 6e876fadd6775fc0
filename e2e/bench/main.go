// Bench measures the real binary. Each figure stands beside its baseline from the same run, and a wrong answer fails
// the run. It needs Linux, for /proc and taskset.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func main() {
	size := flag.String("size", "quick", "quick, or full for the published sizes")
	only := flag.String("only", "", "names of the benchmarks to run, separated by commas; all if empty")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := runAll(ctx, *size, *only)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runAll(ctx context.Context, size, only string) error {
	if size != "quick" && size != "full" {
		return fmt.Errorf("the size is quick or full, not %q", size)
	}
	chosen, err := choose(only)
	if err != nil {
		return err
	}
	if _, err := harness.Binary(); err != nil {
		return err
	}
	var rows []row
	var failures error
	for _, one := range chosen {
		if ctx.Err() != nil {
			break
		}
		b := &bench{ctx: ctx, name: one.name, full: size == "full", started: time.Now()}
		if err := b.run(one.run); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", one.name, err))
		}
		b.progress("done")
		rows = append(rows, b.rows...)
	}
	fmt.Printf("\nSize %s, on %s.\n\n", size, hardware())
	return errors.Join(failures, printTable(os.Stdout, rows))
}

func choose(only string) ([]benchmark, error) {
	all := benchmarks()
	if only == "" {
		return all, nil
	}
	var names []string
	for _, one := range all {
		names = append(names, one.name)
	}
	var chosen []benchmark
	for name := range strings.SplitSeq(only, ",") {
		at := slices.Index(names, strings.TrimSpace(name))
		if at < 0 {
			return nil, fmt.Errorf("there is no benchmark %q; choose from %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}
