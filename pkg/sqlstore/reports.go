package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/pkg/account"
)

type sharedReportRow struct {
	ID          int64
	WorkspaceID int64
	Token       string
	Name        string
	LinkID      int64
	Tag         string
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
}

func (sharedReportRow) TableName() string { return "reports" }

func (r sharedReportRow) report() account.Report {
	return account.Report{
		ID: r.ID, Workspace: r.WorkspaceID, Token: r.Token, Name: r.Name,
		Scope: account.Scope{Link: r.LinkID, Tag: r.Tag}, CreatedAt: instant(r.CreatedAt),
	}
}

// AddReport stores a shared report and sets its id.
func (s *Store) AddReport(ctx context.Context, r *account.Report) error {
	row := sharedReportRow{WorkspaceID: r.Workspace, Token: r.Token, Name: r.Name, LinkID: r.Link, Tag: r.Tag, CreatedAt: millis(r.CreatedAt)}
	err := s.write(ctx).Create(&row).Error
	r.ID = row.ID
	return err
}

// ReportByToken returns a shared report.
func (s *Store) ReportByToken(ctx context.Context, token string) (account.Report, error) {
	return oneRow(s.read(ctx).Where("token = ?", token), "report", sharedReportRow.report)
}

// Reports returns a workspace's shared reports, newest first.
func (s *Store) Reports(ctx context.Context, workspace int64) ([]account.Report, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace).Order("id DESC"), sharedReportRow.report)
}

// DeleteReport revokes a shared report.
func (s *Store) DeleteReport(ctx context.Context, workspace, id int64) error {
	return matched(s.write(ctx).Exec("DELETE FROM reports WHERE workspace_id = ? AND id = ?", workspace, id), "report")
}
