package sqlstore

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/savedview"
)

type sharedReportRow struct {
	ID           int64
	WorkspaceID  int64
	Token        string
	Name         string
	LinkID       int64
	Tag          string
	ViewID       int64
	Whole        bool
	PasswordHash string
	ExpiresAt    int64
	CreatedAt    int64 `gorm:"autoCreateTime:false"`

	// These are read from the report's link, if it has one.
	DomainID int64  `gorm:"->"`
	Host     string `gorm:"->"`
	Slug     string `gorm:"->"`
	Title    string `gorm:"->"`
	FolderID int64  `gorm:"->"`
	// These are read from its saved view.
	ViewName   string               `gorm:"->"`
	Definition savedview.Definition `gorm:"->;serializer:json"`
}

func (sharedReportRow) TableName() string { return "reports" }

func (r sharedReportRow) report() account.Report {
	report := account.Report{
		ID: r.ID, Workspace: r.WorkspaceID, Token: r.Token, Name: r.Name,
		Scope:        account.Scope{Link: r.LinkID, Tag: r.Tag, View: r.ViewID, Whole: r.Whole, Filters: r.Definition.Filters},
		PasswordHash: r.PasswordHash, ExpiresAt: instant(r.ExpiresAt), CreatedAt: instant(r.CreatedAt),
	}
	if d := r.Definition; r.ViewID != 0 {
		report.Opening = &account.Opening{
			Name: r.ViewName, Range: string(d.Range), From: d.From, To: d.To, Zone: d.Zone, Traffic: string(d.Traffic),
			Metric: string(d.Metric), Compare: string(d.Compare), CompareFrom: d.CompareFrom, CompareTo: d.CompareTo,
		}
	}
	if r.Slug != "" {
		report.Subject = &account.Subject{Domain: r.DomainID, Host: r.Host, Slug: r.Slug, Title: r.Title, Folder: r.FolderID}
	}
	return report
}

func (s *Store) sharedReports(ctx context.Context) *gorm.DB {
	// Without its view a report would have no filters, and show everything.
	return s.read(ctx).Select("reports.*, l.domain_id, d.host, l.slug, l.title, l.folder_id, v.name AS view_name, v.definition").
		Joins("LEFT JOIN saved_views v ON v.id = reports.view_id").Where("(reports.view_id = 0 OR v.id IS NOT NULL)").
		Joins("LEFT JOIN links l ON l.id = reports.link_id LEFT JOIN domains d ON d.id = l.domain_id")
}

// AddReport implements account.ReportStore.
func (s *Store) AddReport(ctx context.Context, r *account.Report) error {
	thing, scope := "link", s.read(ctx).Table("links").Where("id = ?", r.Link)
	if r.Tag != "" {
		thing, scope = "tag", s.read(ctx).Table("link_tags").Where("tag = ?", r.Tag)
	}
	if r.View != 0 {
		thing, scope = "saved view", s.read(ctx).Table("saved_views").Where("id = ?", r.View)
	}
	if !r.Whole {
		if found, err := anyRow(scope.Where("workspace_id = ?", r.Workspace)); err != nil || !found {
			return cmp.Or[error](err, fault.Missing(thing))
		}
	}
	row := sharedReportRow{
		WorkspaceID: r.Workspace, Token: r.Token, Name: r.Name, LinkID: r.Link, Tag: r.Tag, ViewID: r.View, Whole: r.Whole,
		PasswordHash: r.PasswordHash, ExpiresAt: millis(r.ExpiresAt), CreatedAt: millis(r.CreatedAt),
	}
	err := s.write(ctx).Create(&row).Error
	r.ID = row.ID
	return err
}

// ReportByToken returns a shared report.
func (s *Store) ReportByToken(ctx context.Context, token string) (account.Report, error) {
	return oneRow(s.sharedReports(ctx).Where("token = ?", token), "report", sharedReportRow.report)
}

// Report returns one of a workspace's shared reports.
func (s *Store) Report(ctx context.Context, workspace, id int64) (account.Report, error) {
	return oneRow(s.sharedReports(ctx).Where("reports.workspace_id = ? AND reports.id = ?", workspace, id), "report", sharedReportRow.report)
}

// Reports returns a workspace's shared reports, newest first.
func (s *Store) Reports(ctx context.Context, workspace int64) ([]account.Report, error) {
	return allRows(s.sharedReports(ctx).Where("reports.workspace_id = ?", workspace).Order("reports.id DESC"), sharedReportRow.report)
}

// ProtectReport implements account.ReportStore.
func (s *Store) ProtectReport(ctx context.Context, workspace, id int64, passwordHash *string, expiresAt *time.Time) error {
	var end *int64
	if expiresAt != nil {
		end = new(millis(*expiresAt))
	}
	return matched(s.write(ctx).Exec(`UPDATE reports SET password_hash = COALESCE(?, password_hash), expires_at = COALESCE(?, expires_at)
		WHERE workspace_id = ? AND id = ?`, passwordHash, end, workspace, id), "report")
}

// DeleteReport revokes a shared report.
func (s *Store) DeleteReport(ctx context.Context, workspace, id int64) error {
	return matched(s.write(ctx).Exec("DELETE FROM reports WHERE workspace_id = ? AND id = ?", workspace, id), "report")
}
