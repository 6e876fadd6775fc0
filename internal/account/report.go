package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Report shows the statistics of its scope to whoever has its token.
type Report struct {
	ID        int64
	Workspace int64
	Token     string
	// Name is the report's heading, and may be empty.
	Name string
	Scope
	// Subject describes the scope's link. It is nil for a tag, and once the link is purged.
	Subject *Subject
	// Opening is nil unless the scope is a saved view.
	Opening *Opening
	// PasswordHash is empty without a password, and ExpiresAt zero without an end.
	PasswordHash string
	ExpiresAt    time.Time
	CreatedAt    time.Time
}

// Opening is what the readers of a report may know about its saved view: how the page starts, and not the filters.
type Opening struct {
	Name, Range, From, To, Zone, Traffic, Metric, Compare, CompareFrom, CompareTo string
}

// Views knows what a saved view names.
type Views interface {
	// Hidden reports whether a view names a link or a folder that the actor does not see.
	Hidden(ctx context.Context, by Actor, view int64) (bool, error)
}

// Subject is what the readers of a report may know about its link.
type Subject struct {
	Domain int64
	Host   string
	Slug   string
	Title  string
	// Folder decides who may know of the report, and is not shown.
	Folder int64
}

// ReportStore keeps shared reports.
type ReportStore interface {
	// AddReport sets the report's id. It finds no link, tag or view that is not the workspace's.
	AddReport(ctx context.Context, r *Report) error
	ReportByToken(ctx context.Context, token string) (Report, error)
	Report(ctx context.Context, workspace, id int64) (Report, error)
	Reports(ctx context.Context, workspace int64) ([]Report, error)
	// ProtectReport sets a report's password hash and its end, and leaves alone the one that is nil.
	ProtectReport(ctx context.Context, workspace, id int64, passwordHash *string, expiresAt *time.Time) error
	DeleteReport(ctx context.Context, workspace, id int64) error
}

// Share makes a report of the workspace, or of one of its links, tags or saved views.
func (s *Service) Share(ctx context.Context, by Actor, scope Scope, name string, p Protection) (Report, error) {
	if err := by.Require(Editors); err != nil {
		return Report{}, err
	}
	if given := slices.DeleteFunc([]bool{scope.Link != 0, scope.Tag != "", scope.View != 0, scope.Whole}, func(is bool) bool { return !is }); len(given) != 1 {
		return Report{}, fault.BadField("link_id", "A report shows one thing: give one of link_id, tag, view_id and whole_workspace.")
	}
	name, err := cleanText("name", name)
	if err != nil {
		return Report{}, err
	}
	if err := s.checkShareable(ctx, by, scope); err != nil {
		return Report{}, err
	}
	reports, err := s.store.Reports(ctx, by.Workspace)
	if err := roomFor("shared reports", reports, err); err != nil {
		return Report{}, err
	}
	r := Report{Workspace: by.Workspace, Token: rand.Text(), Name: name, Scope: scope, CreatedAt: s.now()}
	if err := s.protect(ctx, &r, p); err != nil {
		return Report{}, err
	}
	if err := s.store.AddReport(ctx, &r); err != nil {
		return Report{}, err
	}
	return s.store.Report(ctx, by.Workspace, r.ID)
}

// OpenReport returns the report that the actor is reading, and the workspace that shares it.
func (s *Service) OpenReport(ctx context.Context, by Actor) (Report, Workspace, error) {
	if err := by.Require(Readers); err != nil {
		return Report{}, Workspace{}, err
	}
	r, err := s.store.Report(ctx, by.Workspace, by.Share)
	if err != nil {
		return r, Workspace{}, err
	}
	w, err := s.store.Workspace(ctx, by.Workspace)
	return r, w, err
}

// Reports returns the workspace's shared reports, newest first.
func (s *Service) Reports(ctx context.Context, by Actor) ([]Report, error) {
	if err := by.Require(Editors); err != nil {
		return nil, err
	}
	reports, err := s.store.Reports(ctx, by.Workspace)
	if err != nil || len(by.Hidden) == 0 {
		return reports, err
	}
	var shown []Report
	for _, r := range reports {
		if visible, err := s.reportVisible(ctx, by, r); err != nil {
			return nil, err
		} else if visible {
			shown = append(shown, r)
		}
	}
	return shown, nil
}

// RevokeReport deletes a report, so that its address stops working.
func (s *Service) RevokeReport(ctx context.Context, by Actor, id int64) error {
	if err := s.mayChangeReport(ctx, by, id); err != nil {
		return err
	}
	return s.store.DeleteReport(ctx, by.Workspace, id)
}

func (s *Service) mayChangeReport(ctx context.Context, by Actor, id int64) error {
	if err := by.Require(Editors); err != nil {
		return err
	}
	r, err := s.store.Report(ctx, by.Workspace, id)
	if err != nil {
		return err
	}
	if visible, err := s.reportVisible(ctx, by, r); err != nil || !visible {
		return cmp.Or[error](err, fault.Missing("report"))
	}
	return nil
}

func (s *Service) reportReader(ctx context.Context, pass string) (Actor, error) {
	r, err := s.liveReport(ctx, pass)
	if err != nil {
		return Actor{}, err
	}
	if !r.admits(pass, s.now()) {
		return Actor{}, errReportLocked
	}
	outsider, err := s.Confine(ctx, Actor{Workspace: r.Workspace})
	if err != nil {
		return Actor{}, err
	}
	// A tag's report stays open, and counts the links that are not hidden.
	if r.Tag == "" {
		if visible, err := s.reportVisible(ctx, outsider, r); err != nil || !visible {
			return Actor{}, cmp.Or[error](err, errReportGone)
		}
	}
	outsider.Share, outsider.Report = r.ID, &r.Scope
	return outsider, nil
}
