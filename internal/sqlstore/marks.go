package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/verdict"
)

type markRow struct {
	ID          int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64
	MarkedAs    string
	Selection   verdict.View          `gorm:"serializer:json"`
	Resolved    *clickstore.Selection `gorm:"serializer:json"`
	Changed     int64
	State       string
	CreatedBy   string
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
}

func (markRow) TableName() string { return "marks" }

func (r markRow) mark() verdict.Mark {
	return verdict.Mark{
		ID: r.ID, Workspace: r.WorkspaceID, As: clickstore.Traffic(r.MarkedAs), View: r.Selection, Query: r.Resolved,
		Changed: r.Changed, State: verdict.State(r.State), CreatedBy: r.CreatedBy, CreatedAt: instant(r.CreatedAt),
	}
}

const newestMarkFirst = "created_at DESC, id DESC"

// AddMark stores a mark if the workspace's newest still has the given id, which is 0 for none.
func (s *Store) AddMark(ctx context.Context, m verdict.Mark, newest int64) (added bool, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		if err := lockWorkspace(tx, m.Workspace); err != nil {
			return missing(err, "workspace")
		}
		var last markRow
		err := tx.Select("id").Where("workspace_id = ?", m.Workspace).Order(newestMarkFirst).Limit(1).Find(&last).Error
		if added = last.ID == newest; err != nil || !added {
			return err
		}
		return tx.Create(&markRow{
			ID: m.ID, WorkspaceID: m.Workspace, MarkedAs: string(m.As), Selection: m.View, Resolved: m.Query,
			Changed: m.Changed, State: string(m.State), CreatedBy: m.CreatedBy, CreatedAt: millis(m.CreatedAt),
		}).Error
	})
	return added && err == nil, err
}

// Mark returns one of a workspace's marks, without its query.
func (s *Store) Mark(ctx context.Context, workspace, id int64) (verdict.Mark, error) {
	return oneRow(s.read(ctx).Omit("resolved").Where("workspace_id = ? AND id = ?", workspace, id), "mark", markRow.mark)
}

// Marks returns a workspace's marks, newest first and without their queries.
func (s *Store) Marks(ctx context.Context, workspace int64) ([]verdict.Mark, error) {
	return allRows(s.read(ctx).Omit("resolved").Where("workspace_id = ?", workspace).Order(newestMarkFirst), markRow.mark)
}

// WaitingMarks returns the marks that are yet to be applied or undone, oldest first.
func (s *Store) WaitingMarks(ctx context.Context) ([]verdict.Mark, error) {
	return allRows(s.read(ctx).Where("state IN ?", []verdict.State{verdict.Applying, verdict.Undoing}).Order("created_at, id"), markRow.mark)
}

// SetMarkApplied records that a mark's clicks have been changed, unless it is being undone by now.
func (s *Store) SetMarkApplied(ctx context.Context, id int64) error {
	return s.write(ctx).Exec("UPDATE marks SET state = ?, resolved = NULL WHERE id = ? AND state = ?", verdict.Applied, id, verdict.Applying).Error
}

// SetMarkUndoing asks for a mark to be undone.
func (s *Store) SetMarkUndoing(ctx context.Context, id int64) error {
	return s.write(ctx).Exec("UPDATE marks SET state = ? WHERE id = ?", verdict.Undoing, id).Error
}

// DeleteMark forgets a mark that has been undone.
func (s *Store) DeleteMark(ctx context.Context, id int64) error {
	return s.write(ctx).Exec("DELETE FROM marks WHERE id = ?", id).Error
}
