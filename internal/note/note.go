// Package note keeps the notes that members put on days of the chart.
package note

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// MaxNotes is how many notes a workspace may have.
	MaxNotes      = 5000
	maxTextLength = 500
)

// Note says what happened on a day, to the workspace or to one link.
type Note struct {
	ID, Workspace int64
	// Link is 0 in a note for the whole workspace.
	Link int64
	// Date is a day of the calendar, such as 2025-03-30. It is the same day in every zone.
	Date      string
	Text      string
	CreatedBy string
	CreatedAt time.Time
}

// Query selects notes. Each field may be left empty.
type Query struct {
	// From and To are dates, both included.
	From, To string
	// Links leaves out the notes of all other links. Those for the whole workspace stay.
	Links []int64
}

// Store keeps the notes. It answers a note or a link that the workspace lacks with a NotFound fault.
type Store interface {
	link.Finder
	// AddNote adds a note, unless there is one with its link, date and text, which it then returns. It returns ErrFull
	// if the workspace has MaxNotes.
	AddNote(ctx context.Context, n Note) (stored Note, added bool, err error)
	// ChangeNote calls change on a note that nobody else can change meanwhile, and stores the result.
	ChangeNote(ctx context.Context, workspace, id int64, change func(*Note) error) (Note, error)
	Notes(ctx context.Context, workspace int64, q Query) ([]Note, error)
	DeleteNote(ctx context.Context, workspace, id int64) error
}

// ErrFull refuses a note for which a workspace has no room.
var ErrFull = fault.New(fault.Conflict, "too_many_notes", "A workspace may have at most %d notes. Delete one first.", MaxNotes)

// ErrRepeated refuses a change that would make a note the same as another.
var ErrRepeated = fault.New(fault.Conflict, "note_exists", "This day already has the same note.")

// Service lets members read the notes of their workspace, and editors change them. A shared report shows none.
type Service struct{ Store Store }

// List returns notes by date, and within a day the oldest first.
func (s *Service) List(ctx context.Context, actor account.Actor, q Query) ([]Note, error) {
	q.From, q.To = cmp.Or(q.From, firstDate), cmp.Or(q.To, lastDate)
	if err := cmp.Or(actor.Require(account.Members), checkDate("from", q.From), checkDate("to", q.To)); err != nil {
		return nil, err
	}
	notes, err := s.Store.Notes(ctx, actor.Workspace, q)
	if err != nil {
		return nil, err
	}
	hidden, err := s.hiddenLinks(ctx, actor, notes...)
	return slices.DeleteFunc(notes, func(n Note) bool { return hidden[n.Link] }), err
}

// hiddenLinks returns those of the notes' links that are in a folder which the actor does not see.
func (s *Service) hiddenLinks(ctx context.Context, actor account.Actor, notes ...Note) (map[int64]bool, error) {
	ids := make([]int64, len(notes))
	for i, n := range notes {
		ids[i] = n.Link
	}
	return link.HiddenAmong(ctx, s.Store, actor, ids)
}

// checkLink answers a hidden link like one that does not exist.
func (s *Service) checkLink(ctx context.Context, actor account.Actor, id int64) error {
	hidden, err := link.HiddenAmong(ctx, s.Store, actor, []int64{id})
	if hidden[id] {
		return fault.Missing("link")
	}
	return err
}

// checkNote answers the note of a hidden link like one that does not exist.
func (s *Service) checkNote(ctx context.Context, actor account.Actor, id int64) error {
	if len(actor.Hidden) == 0 {
		return nil
	}
	notes, err := s.List(ctx, actor, Query{})
	if err == nil && !slices.ContainsFunc(notes, func(n Note) bool { return n.ID == id }) {
		return fault.Missing("note")
	}
	return err
}

// Add stores a note's link, date and text. Sending the same note again adds nothing.
func (s *Service) Add(ctx context.Context, actor account.Actor, n Note) (stored Note, added bool, err error) {
	if err := cmp.Or(actor.MayEdit(), n.clean()); err != nil {
		return Note{}, false, err
	}
	if err := s.checkLink(ctx, actor, n.Link); err != nil {
		return Note{}, false, err
	}
	n.Workspace, n.CreatedBy, n.CreatedAt = actor.Workspace, actor.Name, time.Now()
	return s.Store.AddNote(ctx, n)
}

// Edit holds the fields of a note that are to change.
type Edit struct {
	Link       *int64
	Date, Text *string
}

// Change edits a note.
func (s *Service) Change(ctx context.Context, actor account.Actor, id int64, edit Edit) (Note, error) {
	if err := actor.MayEdit(); err != nil {
		return Note{}, err
	}
	if err := cmp.Or(s.checkNote(ctx, actor, id), s.checkLink(ctx, actor, *cmp.Or(edit.Link, new(int64)))); err != nil {
		return Note{}, err
	}
	return s.Store.ChangeNote(ctx, actor.Workspace, id, func(n *Note) error {
		n.Link, n.Date, n.Text = *cmp.Or(edit.Link, &n.Link), *cmp.Or(edit.Date, &n.Date), *cmp.Or(edit.Text, &n.Text)
		return n.clean()
	})
}

// Delete removes a note.
func (s *Service) Delete(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.MayEdit(); err != nil {
		return err
	}
	if err := s.checkNote(ctx, actor, id); err != nil {
		return err
	}
	return s.Store.DeleteNote(ctx, actor.Workspace, id)
}

func (n *Note) clean() error {
	n.Text = strings.TrimSpace(n.Text)
	if n.Text == "" || utf8.RuneCountInString(n.Text) > maxTextLength || strings.ContainsFunc(n.Text, unicode.IsControl) {
		return fault.BadField("text", "A note must be one line of 1 to %d characters.", maxTextLength)
	}
	return checkDate("date", n.Date)
}

// These are the dates that a chart can show.
const firstDate, lastDate = "1970-01-01", "2199-12-31"

func checkDate(field, date string) error {
	if _, err := time.Parse(time.DateOnly, date); err != nil || date < firstDate || date > lastDate {
		return fault.BadField(field, "%s must be a date such as 2025-03-30, in the years 1970 to 2199, not %.60q.", field, date)
	}
	return nil
}
