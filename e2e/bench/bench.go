package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

// bench is one run of one benchmark.
type bench struct {
	ctx     context.Context
	name    string
	full    bool
	started time.Time
	// program, if set, is the binary that new processes run in place of the checkout's.
	program string
	// dir is removed afterwards.
	dir      string
	rows     []row
	cleanups []func()
}

func (b *bench) run(measure func(*bench) error) (err error) {
	if b.dir, err = os.MkdirTemp("", "hoptrail-bench-"); err != nil {
		return err
	}
	defer func() {
		for _, cleanup := range slices.Backward(b.cleanups) {
			cleanup()
		}
		err = errors.Join(err, os.RemoveAll(b.dir))
	}()
	return measure(b)
}

// cleanup adds a step for the benchmark's end.
func (b *bench) cleanup(step func()) { b.cleanups = append(b.cleanups, step) }

// report adds a row to the table.
func (b *bench) report(r row) { b.rows = append(b.rows, r) }

// progress says what is going on.
func (b *bench) progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s %4.0fs: %s\n", b.name, time.Since(b.started).Seconds(), fmt.Sprintf(format, args...))
}

// sized returns the value for this run's size.
func sized[T any](b *bench, quick, full T) T {
	if b.full {
		return full
	}
	return quick
}

// process prepares a role with a data folder of its own. It is not started yet, and is killed at the benchmark's end.
func (b *bench) process(role string, args ...string) (*harness.Process, error) {
	dir, err := os.MkdirTemp(b.dir, role)
	if err != nil {
		return nil, err
	}
	p, err := harness.NewProcess(dir, role, args...)
	p.Program = b.program
	b.cleanup(p.Kill)
	return p, err
}

// newStack names databases and a topic that are dropped at the benchmark's end.
func (b *bench) newStack() (*cluster.Stack, error) {
	stack, err := cluster.NewStack()
	if err != nil {
		return nil, err
	}
	b.cleanup(func() {
		if err := stack.Drop(); err != nil {
			b.progress("%s was not dropped: %v", stack.Name, err)
		}
	})
	return stack, nil
}

// call asks the API, and decodes its answer into reply unless that is nil. Any status but a 2xx is an error.
func (b *bench) call(c harness.Client, method, path string, body, reply any) error {
	answer, err := c.Send(b.ctx, method, path, body)
	switch {
	case err != nil:
		return err
	case answer.Status/100 != 2:
		return fmt.Errorf("%s %s: status %d: %.300s", method, path, answer.Status, answer.Body)
	case reply == nil:
		return nil
	}
	return json.Unmarshal(answer.Body, reply)
}

// await polls until done reports true, fails, or the time is up.
func (b *bench) await(what string, within, every time.Duration, done func() (bool, error)) error {
	for deadline := time.Now().Add(within); time.Now().Before(deadline); time.Sleep(every) {
		if ok, err := done(); ok || err != nil || b.ctx.Err() != nil {
			return cmp.Or(err, b.ctx.Err())
		}
	}
	return fmt.Errorf("waited %v in vain for %s", within, what)
}

// timed returns the median time of some runs of work.
func timed(runs int, work func() error) (time.Duration, error) {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return median(times), nil
}

// median returns the middle value, or the upper of the two.
func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
