// Package jobs runs background work. A job has a name and a schedule, runs in one process of a cluster at a time, and
// leaves a record of its last run.
package jobs

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// longestRest bounds the pause that a slow run earns.
	longestRest = 30 * time.Second
	// recordEvery is how often a frequent job is saved and a lasting failure logged, while the outcome stays the same.
	recordEvery  = 30 * time.Second
	storeTimeout = 3 * time.Second
	// A process says every seenEvery which jobs it runs. One that nobody has named for stoppedAfter has no runner.
	seenEvery    = 30 * time.Second
	stoppedAfter = 2 * time.Minute
	// retryEvery is the longest that a job with Done waits after a failure.
	retryEvery = time.Hour
)

// Job is work that is repeated.
type Job struct {
	// Name is shown to the admin and labels the job's metrics.
	Name string
	// Every is the pause after a run. It outlasts a restart, so a daily job does not run at every start.
	Every time.Duration
	// Rest lengthens the pause to this multiple of the run's own time, which bounds the job's share of a core.
	Rest int
	// Within, if set, bounds that rest in place of the usual 30 s: two runs and the pause between them fit into it.
	Within time.Duration
	// Done, if set, returns when the work was last done, judging by what it left behind. Every then counts from that
	// time, and a failed run is tried again within an hour, or at the next start.
	Done func() time.Time
	// Run does the work once. It must be safe to repeat, and to stop at any point.
	Run func(ctx context.Context, now time.Time) error
}

// Pause returns how long the job rests after a run that took some time.
func (j Job) Pause(took time.Duration) time.Duration {
	longest := longestRest
	if j.Within > 0 {
		longest = j.Within - 2*took
	}
	return max(j.Every, min(time.Duration(j.Rest)*took, longest))
}

// Status is what is known of a job's runs. A time is zero if that has never happened.
type Status struct {
	Name string
	// SeenAt is when a process last said that it runs the job, be it in a long run or in a long pause.
	SeenAt time.Time
	// RanAt is when the last run ended.
	RanAt       time.Time
	SucceededAt time.Time
	// FailedAt and Failure describe the last failure, and stay after a later success.
	FailedAt time.Time
	Failure  string
}

// Failing reports whether the last run failed.
func (s Status) Failing() bool { return s.FailedAt.After(s.SucceededAt) }

// Stopped reports whether no process runs the job any more.
func (s Status) Stopped(now time.Time) bool { return now.Sub(s.SeenAt) > stoppedAfter }

// Store is where the processes of an install agree on who runs a job, and keep its status.
type Store interface {
	Lease(ctx context.Context, name, holder string, term time.Duration) (bool, error)
	SaveJobStatus(ctx context.Context, status Status) error
	MarkJobsSeen(ctx context.Context, names []string, at time.Time) error
	JobStatuses(ctx context.Context) ([]Status, error)
}

// Runner runs the jobs of one process, and reads the status of all.
type Runner struct {
	store  Store
	shared bool
	log    *slog.Logger

	mu sync.Mutex
	// own holds the jobs that ran here. It is newer than the store, and still true when the store cannot be written.
	own map[string]Status
	// seen is the same for SeenAt.
	seen map[string]time.Time
}

// NewRunner returns a runner. It takes leases only if other processes share the stores.
func NewRunner(store Store, shared bool, log *slog.Logger) *Runner {
	return &Runner{store: store, shared: shared, log: log, own: map[string]Status{}, seen: map[string]time.Time{}}
}

// Run runs a group of jobs side by side until ctx ends. The whole group runs in one process, so its jobs may share
// memory. They are made anew whenever the group comes to this process, since another may have worked in between.
func (r *Runner) Run(ctx context.Context, group string, newJobs func() []Job) {
	work := func(ctx context.Context) { r.RunHere(ctx, newJobs()...) }
	if r.shared {
		r.underLease(ctx, group, work)
	} else {
		work(ctx)
	}
}

// RunHere is Run for work that each process must do for itself.
func (r *Runner) RunHere(ctx context.Context, list ...Job) {
	// Without its history a job only runs sooner than it had to.
	statuses, _ := r.Statuses(ctx)
	var running sync.WaitGroup
	var names []string
	for _, job := range list {
		names = append(names, job.Name)
		status := Status{Name: job.Name}
		if i := slices.IndexFunc(statuses, func(s Status) bool { return s.Name == job.Name }); i >= 0 {
			status = statuses[i]
		}
		running.Go(func() { r.repeat(ctx, job, status) })
	}
	for ok := true; ok; ok = retry.Sleep(ctx, seenEvery) {
		r.markSeen(ctx, names)
	}
	running.Wait()
}

func (r *Runner) markSeen(ctx context.Context, names []string) {
	now := time.Now().UTC()
	r.mu.Lock()
	for _, name := range names {
		r.seen[name] = now
	}
	r.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if err := r.store.MarkJobsSeen(ctx, names, now); err != nil {
		r.log.Debug("cannot save that jobs are running", "jobs", names, "error", err)
	}
}

func (r *Runner) repeat(ctx context.Context, job Job, status Status) {
	var recorded time.Time
	last := status.RanAt
	if job.Done != nil {
		if last = job.Done(); status.Failing() {
			last = time.Time{}
		}
	}
	for pause := job.Every - time.Since(last).Abs(); retry.Sleep(ctx, pause); {
		began, wasFailing := time.Now(), status.Failing()
		err := job.Run(ctx, began)
		if ctx.Err() != nil {
			return
		}
		ended, took := time.Now().UTC(), time.Since(began)
		status.RanAt, status.SeenAt = ended, ended
		if err == nil {
			status.SucceededAt = status.RanAt
		} else {
			status.FailedAt, status.Failure = status.RanAt, err.Error()
		}
		r.mu.Lock()
		r.own[job.Name] = status
		r.mu.Unlock()
		if status.Failing() != wasFailing || time.Since(recorded) >= recordEvery {
			recorded = time.Now()
			r.record(ctx, status)
		}
		pause = job.Pause(took)
		if job.Done != nil && err == nil {
			// Counting from the start keeps a long daily job at its hour. One that outlasts Every still rests.
			pause = max(job.Every-took, job.Every/2)
		} else if job.Done != nil {
			pause = min(job.Every, retryEvery)
		}
	}
}

func (r *Runner) record(ctx context.Context, status Status) {
	if status.Failing() {
		r.log.Warn("a job failed, and will run again", "job", status.Name, "error", status.Failure)
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if err := r.store.SaveJobStatus(ctx, status); err != nil {
		r.log.Debug("cannot save a job's status", "job", status.Name, "error", err)
	}
}

// Statuses returns every job that has run in any process, by name.
func (r *Runner) Statuses(ctx context.Context) ([]Status, error) {
	stored, err := r.store.JobStatuses(ctx)
	r.mu.Lock()
	newest, seen := maps.Clone(r.own), maps.Clone(r.seen)
	r.mu.Unlock()
	for _, status := range stored {
		if status.RanAt.After(newest[status.Name].RanAt) {
			newest[status.Name] = status
		}
		if status.SeenAt.After(seen[status.Name]) {
			seen[status.Name] = status.SeenAt
		}
	}
	for name, status := range newest {
		if seen[name].After(status.SeenAt) {
			status.SeenAt = seen[name]
			newest[name] = status
		}
	}
	return slices.SortedFunc(maps.Values(newest), func(a, b Status) int { return cmp.Compare(a.Name, b.Name) }), err
}
