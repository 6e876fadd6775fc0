package account

import (
	"context"
	"crypto/rand"
	"time"
)

// Report shows the statistics of one link or tag to whoever has its token.
type Report struct {
	ID        int64
	Workspace int64
	Token     string
	// Name is the report's heading, and may be empty.
	Name string
	Scope
	CreatedAt time.Time
}

// ReportStore keeps shared reports.
type ReportStore interface {
	// AddReport sets the report's id.
	AddReport(ctx context.Context, r *Report) error
	ReportByToken(ctx context.Context, token string) (Report, error)
	Reports(ctx context.Context, workspace int64) ([]Report, error)
	DeleteReport(ctx context.Context, workspace, id int64) error
}

// Share makes a report. The caller has checked that the scope's link or tag is the workspace's.
func (s *Service) Share(ctx context.Context, workspace int64, scope Scope, name string) (Report, error) {
	name, err := cleanText("name", name)
	if err != nil {
		return Report{}, err
	}
	reports, err := s.Reports(ctx, workspace)
	if err := roomFor("shared reports", reports, err); err != nil {
		return Report{}, err
	}
	r := Report{Workspace: workspace, Token: rand.Text(), Name: name, Scope: scope, CreatedAt: s.now()}
	err = s.store.AddReport(ctx, &r)
	return r, err
}

// Reports returns a workspace's shared reports, newest first.
func (s *Service) Reports(ctx context.Context, workspace int64) ([]Report, error) {
	return s.store.Reports(ctx, workspace)
}

// RevokeReport deletes a report, so that its address stops working.
func (s *Service) RevokeReport(ctx context.Context, workspace, id int64) error {
	return s.store.DeleteReport(ctx, workspace, id)
}

func (s *Service) reportReader(ctx context.Context, token string) (Actor, error) {
	r, err := s.store.ReportByToken(ctx, token)
	if err != nil {
		return Actor{}, refuseUnknown(err, "This report is no longer shared.")
	}
	return Actor{Workspace: r.Workspace, Name: r.Name, Report: &r.Scope}, nil
}
