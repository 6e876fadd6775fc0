package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/savedview"
)

type savedViewRow struct {
	ID, WorkspaceID int64
	Name            string
	Definition      savedview.Definition `gorm:"serializer:json"`
	CreatedBy       string
	CreatedAt       int64 `gorm:"autoCreateTime:false"`
	UpdatedAt       int64 `gorm:"autoUpdateTime:false"`
}

func (savedViewRow) TableName() string { return "saved_views" }

func (r savedViewRow) view() savedview.View {
	return savedview.View{
		ID: r.ID, Workspace: r.WorkspaceID, Name: r.Name, Definition: r.Definition,
		CreatedBy: r.CreatedBy, CreatedAt: instant(r.CreatedAt), UpdatedAt: instant(r.UpdatedAt),
	}
}

// SaveView implements savedview.Store.
func (s *Store) SaveView(ctx context.Context, v *savedview.View, allow func(others []savedview.View) error) error {
	row := savedViewRow{v.ID, v.Workspace, v.Name, v.Definition, v.CreatedBy, millis(v.CreatedAt), millis(v.UpdatedAt)}
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		others, err := allRows(tx.Where("workspace_id = ? AND id <> ?", v.Workspace, v.ID), savedViewRow.view)
		if err != nil {
			return err
		}
		if err := allow(others); err != nil {
			return err
		}
		if v.ID != 0 {
			return matched(tx.Select("name", "definition", "updated_at").Updates(&row), "saved view")
		}
		err = tx.Create(&row).Error
		v.ID = row.ID
		return err
	})
}

// View returns one of a workspace's saved views.
func (s *Store) View(ctx context.Context, workspace, id int64) (savedview.View, error) {
	return oneRow(s.read(ctx).Where("workspace_id = ? AND id = ?", workspace, id), "saved view", savedViewRow.view)
}

// Views returns a workspace's saved views, in no order.
func (s *Store) Views(ctx context.Context, workspace int64) ([]savedview.View, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace), savedViewRow.view)
}

// DeleteView removes one of a workspace's saved views, and its shared and scheduled reports.
func (s *Store) DeleteView(ctx context.Context, workspace, id int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := matched(tx.Exec("DELETE FROM saved_views WHERE workspace_id = ? AND id = ?", workspace, id), "saved view"); err != nil {
			return err
		}
		for _, statement := range []string{
			"DELETE FROM report_subscriptions WHERE schedule_id IN (SELECT id FROM report_schedules WHERE workspace_id = ? AND view_id = ?)",
			"DELETE FROM report_schedules WHERE workspace_id = ? AND view_id = ?",
			"DELETE FROM reports WHERE workspace_id = ? AND view_id = ?",
		} {
			if err := tx.Exec(statement, workspace, id).Error; err != nil {
				return err
			}
		}
		return nil
	})
}
