package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

func openStore(t *testing.T) *sqlstore.Store {
	t.Parallel()
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func newRunner(store jobs.Store, shared bool) *jobs.Runner {
	return jobs.NewRunner(store, shared, slog.New(slog.DiscardHandler))
}

// start runs jobs as one process would, until stop has returned.
func start(t *testing.T, runner *jobs.Runner, list ...jobs.Job) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { runner.Run(ctx, "group", func() []jobs.Job { return list }) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// await returns the first job's status, as another process sees it, once that meets a condition.
func await(t *testing.T, store jobs.Store, wanted func(jobs.Status) bool) jobs.Status {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if statuses, _ := newRunner(store, true).Statuses(t.Context()); len(statuses) > 0 && wanted(statuses[0]) {
			return statuses[0]
		}
	}
	t.Fatal("the status never came")
	return jobs.Status{}
}

func TestOneProcessWorksAtATimeAndAnotherTakesOver(t *testing.T) {
	store, events := openStore(t), make(chan string, 8)
	process := func(name string) func() {
		return start(t, newRunner(store, true), jobs.Job{Name: "work", Run: func(ctx context.Context, _ time.Time) error {
			events <- name + " starts"
			<-ctx.Done()
			events <- name + " stops"
			return nil
		}})
	}
	stopFirst := process("first")
	seen := []string{<-events}
	process("second")
	time.Sleep(time.Second)
	stopFirst()
	if got := strings.Join(append(seen, <-events, <-events), ", "); got != "first starts, first stops, second starts" {
		t.Error(got)
	}
}

func TestAFailureShowsInEveryProcessUntilTheJobSucceeds(t *testing.T) {
	store, outcomes := openStore(t), make(chan error)
	start(t, newRunner(store, false), jobs.Job{Name: "work", Every: time.Millisecond, Run: func(ctx context.Context, _ time.Time) error {
		select {
		case err := <-outcomes:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}})
	outcomes <- errors.New("the disk is full")
	if failed := await(t, store, jobs.Status.Failing); failed.Failure != "the disk is full" || !failed.SucceededAt.IsZero() {
		t.Errorf("after a failure: %+v", failed)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(jobs.NewMetrics(newRunner(store, true)))
	if families, err := registry.Gather(); err != nil || families[0].GetName() != "hoptrail_job_failing" || families[0].Metric[0].Gauge.GetValue() != 1 {
		t.Errorf("the metrics are %v, error %v", families, err)
	}
	time.Sleep(2 * time.Millisecond)
	outcomes <- nil
	if mended := await(t, store, func(s jobs.Status) bool { return !s.Failing() }); mended.Failure != "the disk is full" || mended.SucceededAt.IsZero() {
		t.Errorf("after a success: %+v", mended)
	}
}

func TestARestartDoesNotRunADailyJobAgain(t *testing.T) {
	store, runs := openStore(t), make(chan string, 8)
	daily := func(name string) jobs.Job {
		return jobs.Job{Name: name, Every: 24 * time.Hour, Run: func(context.Context, time.Time) error {
			runs <- name
			return nil
		}}
	}
	stop := start(t, newRunner(store, false), daily("done"))
	await(t, store, func(jobs.Status) bool { return true })
	stop()
	if err := store.SaveJobStatus(t.Context(), jobs.Status{Name: "due", RanAt: time.Now().Add(-25 * time.Hour)}); err != nil {
		t.Fatal(err)
	}
	stop = start(t, newRunner(store, false), daily("done"), daily("due"))
	seen := []string{<-runs, <-runs}
	stop()
	if seen[0] != "done" || seen[1] != "due" || len(runs) > 0 {
		t.Errorf("ran %v, and %d more", seen, len(runs))
	}
}

func TestASlowRunShortensTheRestOfAJobThatHasADeadline(t *testing.T) {
	job := jobs.Job{Every: 3 * time.Second, Rest: 30, Within: 50 * time.Second}
	for took, want := range map[time.Duration]time.Duration{0: 3, 1: 30, 4: 42, 15: 20, 40: 3} {
		if got := job.Pause(took * time.Second); got != want*time.Second {
			t.Errorf("after %d s it rests for %v", took, got)
		}
	}
}

func TestAJobIsStoppedOnceNoProcessRunsItHoweverLongItsPause(t *testing.T) {
	store, earlier := openStore(t), time.Now().Add(-time.Hour)
	if err := store.SaveJobStatus(t.Context(), jobs.Status{Name: "daily", SeenAt: earlier, RanAt: earlier, SucceededAt: earlier}); err != nil {
		t.Fatal(err)
	}
	if left := await(t, store, func(jobs.Status) bool { return true }); !left.Stopped(time.Now()) {
		t.Errorf("with no runner: %+v", left)
	}
	stop := start(t, newRunner(store, true), jobs.Job{Name: "daily", Every: 24 * time.Hour, Run: func(context.Context, time.Time) error {
		t.Error("it ran before its time")
		return nil
	}})
	resting := await(t, store, func(s jobs.Status) bool { return !s.Stopped(time.Now()) })
	stop()
	if resting.Stopped(resting.SeenAt.Add(time.Minute)) || !resting.Stopped(resting.SeenAt.Add(3*time.Minute)) {
		t.Errorf("after its runner's end: %+v", resting)
	}
}
