package accounts

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/link"
)

// ReportSubject is what a shared report is about.
type ReportSubject struct {
	Name string      `json:"name" doc:"The report's heading. It may be empty."`
	Tag  *string     `json:"tag" doc:"Null in the report of a link."`
	Link *ReportLink `json:"link,omitempty" doc:"Absent in the report of a tag, and once the link is purged."`
}

// ReportLink is the link of a shared report.
type ReportLink struct {
	ID       string `json:"id"`
	ShortURL string `json:"short_url"`
	Title    string `json:"title"`
}

// SharedReport is a report as its workspace sees it.
type SharedReport struct {
	ID string `json:"id"`
	ReportSubject
	URL       string    `json:"url" doc:"Anyone who has it can read the report. Its last part is the token."`
	CreatedAt time.Time `json:"created_at"`
}

// OpenedReport is a report as its readers see it.
type OpenedReport struct {
	ReportSubject
	Workspace string `json:"workspace" doc:"The name of the workspace that shares it."`
}

// ReportRequest shares one link or one tag.
type ReportRequest struct {
	LinkID string `json:"link_id,omitempty"`
	Tag    string `json:"tag,omitempty" doc:"The report follows whichever links carry the tag."`
	Name   string `json:"name,omitempty"`
}

func (h Routes) mountReports(r *rest.Router) {
	const tag = "Shared reports"
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /reports", http.StatusCreated, "createReport", "Share the statistics of a link or tag"), h.share)
	rest.Handle(r, rest.Editor, rest.Route(tag, "GET /reports", http.StatusOK, "listReports", "List the shared reports"), h.reports)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /reports/{id}", http.StatusNoContent, "revokeReport", "Revoke a shared report"), h.revokeReport)
	rest.Handle(r, rest.Report, rest.Route(tag, "GET /report", http.StatusOK, "getReport", "Describe the report whose token is sent"), h.openReport)
}

func (h Routes) subject(r account.Report) ReportSubject {
	subject := ReportSubject{Name: r.Name, Tag: rest.OrNull(r.Tag)}
	if l := r.Subject; l != nil {
		subject.Link = &ReportLink{ID: rest.ID(r.Link), ShortURL: h.Base.ShortURL(link.Domain{ID: l.Domain, Host: l.Host}, l.Slug), Title: l.Title}
	}
	return subject
}

func (h Routes) showReport(r account.Report) SharedReport {
	return SharedReport{ID: rest.ID(r.ID), ReportSubject: h.subject(r), URL: h.AdminURL + "/report/" + r.Token, CreatedAt: r.CreatedAt}
}

func (h Routes) share(ctx context.Context, caller rest.Caller, in *struct{ Body ReportRequest }) (*rest.Reply[SharedReport], error) {
	scope := account.Scope{Tag: in.Body.Tag}
	if in.Body.LinkID != "" {
		scope.Link = rest.ParseID(in.Body.LinkID)
	}
	r, err := h.Accounts.Share(ctx, caller.Actor, scope, in.Body.Name)
	return &rest.Reply[SharedReport]{Body: h.showReport(r)}, err
}

func (h Routes) reports(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[rest.List[SharedReport]], error) {
	reports, err := h.Accounts.Reports(ctx, caller.Actor)
	return rest.ListOf(reports, "", h.showReport), err
}

func (h Routes) revokeReport(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
	return nil, h.Accounts.RevokeReport(ctx, caller.Actor, rest.ParseID(in.ID))
}

func (h Routes) openReport(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[OpenedReport], error) {
	r, w, err := h.Accounts.OpenReport(ctx, caller.Actor)
	return &rest.Reply[OpenedReport]{Body: OpenedReport{ReportSubject: h.subject(r), Workspace: w.Name}}, err
}
