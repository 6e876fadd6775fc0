package sqlstore

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/note"
)

type noteRow struct {
	ID, WorkspaceID, LinkID int64
	Day, Body, CreatedBy    string
	CreatedAt               int64 `gorm:"autoCreateTime:false"`
}

func (noteRow) TableName() string { return "notes" }

func (r noteRow) note() note.Note {
	return note.Note{ID: r.ID, Workspace: r.WorkspaceID, Link: r.LinkID, Date: r.Day, Text: r.Body, CreatedBy: r.CreatedBy, CreatedAt: instant(r.CreatedAt)}
}

// AddNote implements note.Store.
func (s *Store) AddNote(ctx context.Context, n note.Note) (stored note.Note, added bool, err error) {
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := holdNotedLink(tx, n); err != nil {
			return err
		}
		var found bool
		if stored, found, err = twinOf(tx, n); found || err != nil {
			return err
		}
		var count int64
		if err := tx.Model(&noteRow{}).Where("workspace_id = ?", n.Workspace).Count(&count).Error; err != nil {
			return err
		}
		if count >= note.MaxNotes {
			return note.ErrFull
		}
		row := noteRow{WorkspaceID: n.Workspace, LinkID: n.Link, Day: n.Date, Body: n.Text, CreatedBy: n.CreatedBy, CreatedAt: millis(n.CreatedAt)}
		err = tx.Create(&row).Error
		stored, added = row.note(), true
		return err
	})
	return stored, added, err
}

// ChangeNote implements note.Store.
func (s *Store) ChangeNote(ctx context.Context, workspace, id int64, change func(*note.Note) error) (n note.Note, err error) {
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if n, err = oneRow(tx.Where("workspace_id = ? AND id = ?", workspace, id), "note", noteRow.note); err != nil {
			return err
		}
		if err := change(&n); err != nil {
			return err
		}
		if err := holdNotedLink(tx, n); err != nil {
			return err
		}
		if _, found, err := twinOf(tx, n); found || err != nil {
			return cmp.Or[error](err, note.ErrRepeated)
		}
		return matched(tx.Exec("UPDATE notes SET link_id = ?, day = ?, body = ? WHERE id = ?", n.Link, n.Date, n.Text, id), "note")
	})
	return n, err
}

// twinOf finds another note with the same link, date and text.
func twinOf(tx *gorm.DB, n note.Note) (twin note.Note, found bool, err error) {
	sameDay, err := allRows(tx.Where("workspace_id = ? AND day = ? AND link_id = ? AND id <> ?", n.Workspace, n.Date, n.Link, n.ID), noteRow.note)
	// The texts are compared here, since MySQL would ignore their case and accents.
	if at := slices.IndexFunc(sameDay, func(other note.Note) bool { return other.Text == n.Text }); at >= 0 {
		return sameDay[at], true, err
	}
	return twin, false, err
}

// holdNotedLink checks that a note's link is its workspace's, and locks it so that a purge cannot miss the note.
func holdNotedLink(tx *gorm.DB, n note.Note) error {
	if n.Link == 0 {
		return nil
	}
	links, err := lockLinks(tx, []int64{n.Link})
	if err == nil && (len(links) == 0 || links[0].Workspace != n.Workspace) {
		return fault.Missing("link")
	}
	return err
}

// Notes returns a workspace's notes between two dates, by date and then oldest first.
func (s *Store) Notes(ctx context.Context, workspace int64, q note.Query) ([]note.Note, error) {
	query := s.read(ctx).Where("workspace_id = ? AND day BETWEEN ? AND ?", workspace, q.From, q.To)
	if len(q.Links) > 0 {
		query = query.Where("link_id IN ?", append([]int64{0}, q.Links...))
	}
	return allRows(query.Order("day, id"), noteRow.note)
}

// DeleteNote removes one of a workspace's notes.
func (s *Store) DeleteNote(ctx context.Context, workspace, id int64) error {
	return matched(s.write(ctx).Exec("DELETE FROM notes WHERE workspace_id = ? AND id = ?", workspace, id), "note")
}
