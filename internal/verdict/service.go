package verdict

import (
	"cmp"
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retry"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const (
	// MaxMarks is how many marks a workspace may have.
	MaxMarks = 1000
	// MaxMarkClicks bounds one mark, and so the time for which it holds up other verdicts.
	MaxMarkClicks = 1_000_000

	// patience is how long a request waits for the judge, so that the numbers have changed when it returns.
	patience  = 5 * time.Second
	pollEvery = 100 * time.Millisecond
)

// Service lets editors mark clicks. It only records their word, which the judge carries out.
type Service struct {
	Store  MarkStore
	Stats  *stats.Service
	Clicks *clickstore.Store
}

// Selection names the clicks to mark: those of a view, or one visitor's among them.
type Selection struct {
	stats.Request
	Visitor uint64
}

// Count is how the clicks of a selection are judged now.
type Count struct{ People, Bots int64 }

// Preview counts the clicks that a mark would cover.
func (s *Service) Preview(ctx context.Context, sel Selection) (Count, error) {
	_, count, err := s.resolve(ctx, sel)
	return count, err
}

func (s *Service) resolve(ctx context.Context, sel Selection) (q clickstore.Selection, count Count, err error) {
	if err := sel.Actor.Require(account.Editors); err != nil {
		return q, count, err
	}
	if sel.Visitor == 0 && len(sel.Filters) == 0 {
		return q, count, fault.BadField("visitor", "Name a visitor, or give at least one filter. Without either, a mark would cover every click of the period.")
	}
	if slices.ContainsFunc(sel.Filters, func(f clickstore.Filter) bool { return f.Dimension == clickstore.ByEvent }) {
		return q, count, fault.BadField("event", "A filter on events narrows conversions and not clicks, so it cannot choose what to mark. Remove it.")
	}
	err = s.Stats.InTurn(ctx, sel.Actor, stats.Question, func(ctx context.Context) error {
		if q.Query, err = s.Stats.Resolve(ctx, sel.Request); err != nil {
			return err
		}
		if sel.Visitor != 0 {
			q.Visitors = []uint64{sel.Visitor}
		}
		count.People, count.Bots, err = s.Clicks.CountSelected(ctx, q)
		return err
	})
	return q, count, err
}

// Mark makes the selected clicks count as people's or as bots', whatever the rules say. The mark that it returns is
// still Applying if the judge is slow or not running.
func (s *Service) Mark(ctx context.Context, sel Selection, as clickstore.Traffic) (m Mark, err error) {
	if err := sel.Actor.Require(account.Editors); err != nil {
		return m, err
	}
	if as != clickstore.Human && as != clickstore.Bots {
		return m, fault.BadField("as", "as must be human or bot, not %.60q.", as)
	}
	for stored := false; !stored; {
		if m, stored, err = s.store(ctx, sel, as); err != nil {
			return m, err
		}
	}
	if s.await(ctx, m, Applying) {
		m.State = Applied
	}
	return m, nil
}

// store reports false if another mark was made meanwhile, which may be this one by a double tap.
func (s *Service) store(ctx context.Context, sel Selection, as clickstore.Traffic) (m Mark, stored bool, err error) {
	// The marks are read first, so that the count holds the effect of each that is applied.
	marks, err := s.Store.Marks(ctx, sel.Actor.Workspace)
	if err != nil {
		return m, false, err
	}
	q, count, err := s.resolve(ctx, sel)
	if err != nil {
		return m, false, err
	}
	m = Mark{
		ID: 1 + rand.Int64N(1<<53), Workspace: q.Workspace, As: as, Query: &q, Changed: count.People, State: Applying,
		View:      View{From: q.From, To: q.To, Traffic: q.Traffic, Filters: sel.Filters, Visitor: sel.Visitor, Hidden: sel.Actor.Hidden},
		CreatedBy: sel.Actor.Name, CreatedAt: time.Now().UTC().Truncate(time.Millisecond),
	}
	if as == clickstore.Human {
		m.Changed = count.Bots
	}
	var newest Mark
	if len(marks) > 0 {
		newest = marks[0]
	}
	// Its time gives a mark its place, also when the clocks of two servers differ.
	if !m.CreatedAt.After(newest.CreatedAt) {
		m.CreatedAt = newest.CreatedAt.Add(time.Millisecond)
	}
	switch covered := count.People + count.Bots; {
	case m.repeats(newest):
		return newest, true, nil
	case covered == 0:
		// The first of two taps may have emptied the view since the marks were read.
		if now, err := s.Store.Marks(ctx, m.Workspace); err != nil || len(now) > len(marks) {
			return m, false, err
		}
		return m, false, fault.New(fault.Invalid, "nothing_to_mark", "No click matches, so there is nothing to mark.")
	case covered > MaxMarkClicks:
		return m, false, fault.New(fault.Invalid, "mark_too_large", "The view holds %d clicks, and one mark may cover %d. Choose a shorter range.", covered, MaxMarkClicks)
	case len(marks) >= MaxMarks:
		return m, false, fault.New(fault.Conflict, "too_many_marks", "The workspace has %d marks, which is the limit. Undo some first.", MaxMarks)
	}
	stored, err = s.Store.AddMark(ctx, m, newest.ID)
	return m, stored, err
}

// repeats reports whether a new mark is the last one sent again, and would add nothing to it.
func (m Mark) repeats(last Mark) bool {
	a, b := m.View, last.View
	same := m.As == last.As && a.From.Equal(b.From) && a.To.Equal(b.To) && a.Traffic == b.Traffic && a.Visitor == b.Visitor &&
		slices.Equal(a.Hidden, b.Hidden) &&
		slices.EqualFunc(a.Filters, b.Filters, func(f, g clickstore.Filter) bool { return reflect.DeepEqual(f, g) })
	return same && (last.State == Applying || last.State == Applied && m.Changed == 0)
}

// Marks lists the marks that the actor may see, newest first.
func (s *Service) Marks(ctx context.Context, actor account.Actor) ([]Mark, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	marks, err := s.Store.Marks(ctx, actor.Workspace)
	if err != nil {
		return nil, err
	}
	return s.shown(ctx, actor, marks)
}

// Undo gives a mark's clicks back to the other marks that cover them, or else to the rules. It reports false if the
// judge has yet to finish that.
func (s *Service) Undo(ctx context.Context, actor account.Actor, id int64) (done bool, err error) {
	if err := actor.Require(account.Editors); err != nil {
		return false, err
	}
	m, err := s.Store.Mark(ctx, actor.Workspace, id)
	if err != nil {
		return false, err
	}
	if shows, err := s.shows(ctx, actor, m); err != nil || !shows {
		return false, cmp.Or[error](err, fault.Missing("mark"))
	}
	err = s.Store.SetMarkUndoing(ctx, id)
	return err == nil && s.await(ctx, m, Undoing), err
}

// await reports whether the mark has left a state in time. It is safely stored, so a failure to look is no error.
func (s *Service) await(ctx context.Context, m Mark, state State) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		now, err := s.Store.Mark(ctx, m.Workspace, m.ID)
		if (err == nil && now.State != state) || (err != nil && fault.KindOf(err) == fault.NotFound) {
			return true
		}
		if !retry.Sleep(ctx, pollEvery) {
			return false
		}
	}
}
