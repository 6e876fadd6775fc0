package verdict

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// State says how far the judge has got with a mark. A mark that has been undone is deleted.
type State string

// The states of a mark.
const (
	Applying State = "applying"
	Applied  State = "applied"
	Undoing  State = "undoing"
)

// Mark is a member's word that some clicks are bots' or people's. It covers those that its view holds when it is
// applied, and each of them keeps its id.
type Mark struct {
	// ID is random, so that neither a stale page nor a restored click can mean another mark by it.
	ID        int64
	Workspace int64
	// As is Human or Bots.
	As   clickstore.Traffic
	View View
	// Query is the view in the click store's terms. It is dropped once the mark is applied.
	Query *clickstore.Selection
	// Changed is how many of the view's clicks were of the other kind when the mark was made.
	Changed   int64
	State     State
	CreatedBy string
	CreatedAt time.Time
}

// View is a mark's clicks as the member named them. It is stored as JSON.
type View struct {
	From, To time.Time
	Traffic  clickstore.Traffic
	Filters  []clickstore.Filter
	// Visitor is 0 unless the mark is of one visitor.
	Visitor uint64
	// Hidden are the folders that the member did not see, and that the mark therefore leaves alone.
	Hidden []int64 `json:",omitempty"`
}

// MarkStore is the link store, which holds the marks.
type MarkStore interface {
	// AddMark stores a mark if the workspace's newest still has the given id, which is 0 for none.
	AddMark(ctx context.Context, m Mark, newest int64) (added bool, err error)
	// Mark returns a NotFound fault unless the workspace has the mark.
	Mark(ctx context.Context, workspace, id int64) (Mark, error)
	// Marks returns a workspace's marks, newest first.
	Marks(ctx context.Context, workspace int64) ([]Mark, error)
	// WaitingMarks returns the marks of all workspaces that are Applying or Undoing, oldest first.
	WaitingMarks(ctx context.Context) ([]Mark, error)
	// SetMarkApplied does nothing to a mark that is being undone by now.
	SetMarkApplied(ctx context.Context, id int64) error
	SetMarkUndoing(ctx context.Context, id int64) error
	DeleteMark(ctx context.Context, id int64) error
}

// entry is how a click's record names the mark.
func (m Mark) entry() int64 {
	if m.As == clickstore.Human {
		return -m.ID
	}
	return m.ID
}

// applyMarks goes in the order in which the marks were made, since the later of two decides a click that both cover.
func (j *Judge) applyMarks(ctx context.Context, _ time.Time) error {
	waiting, err := j.marks.WaitingMarks(ctx)
	if err != nil {
		return err
	}
	for _, m := range waiting {
		step := j.apply
		if m.State == Undoing {
			step = j.undo
		}
		if err := step(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

func (j *Judge) apply(ctx context.Context, m Mark) error {
	err := j.revise(ctx, *m.Query, func(_ *clickstore.Click, r *record) {
		if !slices.Contains(r.Marks, m.entry()) {
			r.Marks = append(r.Marks, m.entry())
		}
	})
	if err != nil {
		return err
	}
	return j.marks.SetMarkApplied(ctx, m.ID)
}

// undo finds the mark's clicks by its id and not by its filters, which may ask for a verdict or a tag that has changed since.
func (j *Judge) undo(ctx context.Context, m Mark) error {
	q := clickstore.Selection{Query: clickstore.Query{Workspace: m.Workspace, From: m.View.From, To: m.View.To, Traffic: clickstore.All}, Signs: sign.Marked}
	err := j.revise(ctx, q, func(_ *clickstore.Click, r *record) {
		r.Marks = slices.DeleteFunc(r.Marks, func(entry int64) bool { return entry == m.entry() })
	})
	if err != nil {
		return err
	}
	return j.marks.DeleteMark(ctx, m.ID)
}

// dropLostMarks takes back the marks that nobody could undo, because the link store lacks them. A backup reads the clicks
// after the link store, so it may hold the effect of a mark that was made in between.
func (j *Judge) dropLostMarks(ctx context.Context, day clickstore.Day) error {
	var known map[int64]bool
	var failure error
	q := day.Whole()
	q.Signs = sign.Marked
	err := j.revise(ctx, q, func(_ *clickstore.Click, r *record) {
		// The marks are read under revise's lock, so that none can be applied in between.
		if known == nil {
			var marks []Mark
			marks, failure = j.marks.Marks(ctx, day.Workspace)
			known = map[int64]bool{}
			for _, m := range marks {
				known[m.entry()] = true
			}
		}
		if failure == nil {
			r.Marks = slices.DeleteFunc(r.Marks, func(entry int64) bool { return !known[entry] })
		}
	})
	if err != nil {
		return err
	}
	return failure
}
