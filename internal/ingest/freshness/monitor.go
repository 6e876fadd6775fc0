package freshness

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"
)

const (
	reportEvery  = 500 * time.Millisecond
	storeTimeout = 3 * time.Second
)

// Store keeps the reports of all processes.
type Store interface {
	SaveStageReport(ctx context.Context, r Report) error
	StageReports(ctx context.Context) ([]Report, error)
	PruneStageReports(ctx context.Context, before time.Time) error
}

// Part is a stage that runs in this process. Its fields are those of its Report.
type Part struct {
	Name, Role, Spool string
	Ships             bool
	Backlog           func() Backlog
	// Tally and Warnings may be nil.
	Tally    func() Tally
	Warnings func() []Warning
}

// Monitor reports on the stages of this process, and reads the reports of all.
type Monitor struct {
	store  Store
	shared bool
	log    *slog.Logger

	mu   sync.Mutex
	runs []func() Report
}

// NewMonitor returns a monitor. Unless other processes share the store, it writes only when a click is lost.
func NewMonitor(store Store, shared bool, log *slog.Logger) *Monitor {
	return &Monitor{store: store, shared: shared, log: log}
}

// Health returns the state of the pipeline. Ask before a query, so that AsOf holds for its answer.
func (m *Monitor) Health(ctx context.Context) (Health, error) {
	now := present()
	reports, err := m.reports(ctx)
	if err != nil {
		return Health{}, err
	}
	return judge(reports, now), nil
}

// Shipped returns a time before which every click has left its spool.
func (m *Monitor) Shipped(ctx context.Context) (time.Time, error) {
	now := present()
	reports, err := m.reports(ctx)
	return shipped(reports, now), err
}

// OwnTrouble describes a stage of this process that is in trouble, or returns "". It needs no store.
func (m *Monitor) OwnTrouble() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, report := range m.runs {
		if r := report(); r.Trouble != "" {
			return fmt.Sprintf("the %s is %s", r.Role, map[Trouble]string{Stuck: "stuck", Dropping: "dropping clicks"}[r.Trouble])
		}
	}
	return ""
}

// reports returns the stored reports, with fresh ones for this process.
func (m *Monitor) reports(ctx context.Context) ([]Report, error) {
	reports, err := m.store.StageReports(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, report := range m.runs {
		fresh := report()
		reports = append(slices.DeleteFunc(reports, func(r Report) bool { return r.Run == fresh.Run }), fresh)
	}
	return reports, err
}

// Enroll makes a stage known, which must come before it takes its first click. The task that it returns keeps
// reporting, and its context should end only after the stage has drained.
func (m *Monitor) Enroll(ctx context.Context, part Part) (task func(context.Context) error, err error) {
	run, started := rand.Text(), present()
	watched := &watch{last: part.Backlog(), movedAt: time.Now()}
	report := func() Report {
		stage := Stage{Backlog: part.Backlog(), Name: part.Name, Role: part.Role, ReportedAt: present()}
		stage.Trouble = watched.trouble(stage.Backlog, time.Now())
		// A clock that is set back must not make the run look older than itself.
		if stage.ReportedAt.Before(started) {
			stage.ReportedAt = started
		}
		r := Report{Stage: stage, Run: run, Spool: part.Spool, Ships: part.Ships, StartedAt: started}
		if part.Tally != nil {
			r.Tally = part.Tally()
		}
		if part.Warnings != nil {
			r.Warnings = part.Warnings()
		}
		return r
	}
	first := report()
	err = errors.Join(m.store.PruneStageReports(ctx, started.Add(-forgetAfter)), m.store.SaveStageReport(ctx, first))
	// Only other processes depend on the first report, so on one machine a full disk does not stop the start.
	if err != nil && m.shared {
		return nil, err
	} else if err != nil {
		first = Report{} // Nothing is saved yet, so the task tries again.
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs = append(m.runs, report)
	return func(ctx context.Context) error {
		m.keepReporting(ctx, report, first)
		return nil
	}, nil
}

func (m *Monitor) keepReporting(ctx context.Context, report func() Report, saved Report) {
	ticks := time.NewTicker(reportEvery)
	defer ticks.Stop()
	for stopped, failing := false, false; !stopped; {
		select {
		case <-ctx.Done():
			stopped = true
		case <-ticks.C:
		}
		r := report()
		r.Stopped = stopped
		if !m.shared && !stopped && r.Dropped == saved.Dropped && r.Tally == saved.Tally && r.SetAside == saved.SetAside {
			continue
		}
		saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
		err := m.store.SaveStageReport(saving, r)
		cancel()
		if err == nil {
			saved = r
		} else if !failing {
			m.log.Warn("the pipeline's progress cannot be saved for now, so as_of stands still", "error", err)
		}
		failing = err != nil
	}
}

// present is the time, cut as the store and the clicks cut it.
func present() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
