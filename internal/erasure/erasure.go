// Package erasure removes the data of deleted workspaces from both stores.
//
// It keeps nothing in memory. A workspace stays due until a whole pass has ended, and every step is safe to repeat, so
// any process carries on after a crash.
package erasure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/retry"
)

// lastPassAfter is how long after a deletion the workspace is gone over once more, for what a request or a collector
// that was under way has stored since.
const lastPassAfter = 10 * time.Minute

// Deletion is a deleted workspace.
type Deletion struct {
	Workspace int64
	At        time.Time
}

// Links is the link store.
type Links interface {
	DueErasures(ctx context.Context, now time.Time) ([]Deletion, error)
	// WorkspaceErasure returns the steps that erase a deleted workspace. Each call of a step is one short transaction, and
	// reports whether it has more to do.
	WorkspaceErasure(ctx context.Context, workspace int64) ([]func() (more bool, err error), error)
	// SetNextErasure says when a workspace is due again. The zero time is never.
	SetNextErasure(ctx context.Context, workspace int64, at time.Time) error
}

// Clicks is the click store.
type Clicks interface {
	EraseWorkspace(ctx context.Context, workspace int64) error
}

// Job erases the workspaces that are due.
func Job(links Links, clicks Clicks) jobs.Job {
	return jobs.Job{Name: "deleted_workspaces", Every: time.Second, Run: func(ctx context.Context, now time.Time) error {
		due, err := links.DueErasures(ctx, now)
		for _, d := range due {
			if failure := pass(ctx, links, clicks, d, now); failure != nil {
				err = errors.Join(err, fmt.Errorf("workspace %d: %w", d.Workspace, failure))
			}
		}
		return err
	}}
}

func pass(ctx context.Context, links Links, clicks Clicks, d Deletion, now time.Time) error {
	// A click store that is down must not keep the rest, nor the other way round.
	if err := errors.Join(eraseRows(ctx, links, d.Workspace), clicks.EraseWorkspace(ctx, d.Workspace)); err != nil {
		return err
	}
	next := d.At.Add(lastPassAfter)
	if !now.Before(next) {
		next = time.Time{}
	}
	return links.SetNextErasure(ctx, d.Workspace, next)
}

func eraseRows(ctx context.Context, links Links, workspace int64) error {
	steps, err := links.WorkspaceErasure(ctx, workspace)
	if err != nil {
		return err
	}
	for _, step := range steps {
		for more := true; more; {
			began := time.Now()
			if more, err = step(); err != nil {
				return err
			}
			// Other writers get at least half of the store's time.
			if more && !retry.Sleep(ctx, time.Since(began)) {
				return ctx.Err()
			}
		}
	}
	return nil
}
