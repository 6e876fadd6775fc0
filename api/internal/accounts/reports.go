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
	Name      string      `json:"name" doc:"The report's heading. It may be empty."`
	Tag       *string     `json:"tag" doc:"Null unless it is the report of a tag."`
	Link      *ReportLink `json:"link,omitempty" doc:"Only in the report of a link, until that is purged."`
	View      *ReportView `json:"view,omitempty" doc:"Only in the report of a saved view."`
	Whole     bool        `json:"whole_workspace,omitempty"`
	ExpiresAt *time.Time  `json:"expires_at,omitempty" doc:"When its address stops working."`
}

// ReportView is the saved view of a shared report, as its page opens. Its filters always hold, and are not shown.
type ReportView struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Range       string `json:"range,omitempty"`
	From        string `json:"from,omitempty"`
	To          string `json:"to,omitempty"`
	Zone        string `json:"tz"`
	Traffic     string `json:"traffic"`
	Metric      string `json:"metric"`
	Compare     string `json:"compare,omitempty"`
	CompareFrom string `json:"compare_from,omitempty"`
	CompareTo   string `json:"compare_to,omitempty"`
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
	URL         string    `json:"url" doc:"Anyone who has it can read the report. Its last part is the token."`
	HasPassword bool      `json:"has_password,omitempty"`
	CreatedAt   time.Time `json:"created_at"`
}

// OpenedReport is a report as its readers see it.
type OpenedReport struct {
	ReportSubject
	Workspace string `json:"workspace" doc:"The name of the workspace that shares it."`
}

// ReportRequest shares one link, one tag, one saved view or the whole workspace.
type ReportRequest struct {
	LinkID    string    `json:"link_id,omitempty"`
	Tag       string    `json:"tag,omitempty" doc:"The report follows whichever links carry the tag."`
	ViewID    string    `json:"view_id,omitempty" doc:"The report keeps to the view's filters as they are when it is read. Readers may choose any dates."`
	Whole     bool      `json:"whole_workspace,omitempty" doc:"Every link but those in limited folders."`
	Name      string    `json:"name,omitempty"`
	Password  string    `json:"password,omitempty" doc:"8 to 256 characters. Readers give it to POST /report/unlock."`
	ExpiresAt time.Time `json:"expires_at,omitempty" doc:"When its address stops working."`
}

// ReportChange changes the fields that it sends, and keeps the report's address.
type ReportChange struct {
	Password  rest.Clearable[string]    `json:"password,omitzero" required:"false" doc:"8 to 256 characters, or null or empty for none. Readers who gave the old one must give the new one."`
	ExpiresAt rest.Clearable[time.Time] `json:"expires_at,omitzero" required:"false" doc:"Null for never. A report that has ended opens again."`
}

type reportChange struct {
	ID   string `path:"id"`
	Body ReportChange
}

// ReportUnlockRequest gives a report's password.
type ReportUnlockRequest struct {
	Token    string `json:"token"`
	Password string `json:"password"`
}

// ReportPass opens a report that has a password.
type ReportPass struct {
	Token string `json:"token" doc:"Send it in place of the report's token. It works for 12 hours, or until the password is changed."`
}

func (h Routes) mountReports(r *rest.Router) {
	const tag = "Shared reports"
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /reports", http.StatusCreated, "createReport", "Share the statistics of a link, a tag, a saved view or the workspace"), h.share)
	rest.Handle(r, rest.Editor, rest.Route(tag, "GET /reports", http.StatusOK, "listReports", "List the shared reports"), h.reports)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PATCH /reports/{id}", http.StatusOK, "updateReport", "Change a shared report's password or end"), h.updateReport)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /reports/{id}", http.StatusNoContent, "revokeReport", "Revoke a shared report"), h.revokeReport)
	rest.Handle(r, rest.Report, rest.Route(tag, "GET /report", http.StatusOK, "getReport", "Describe the report whose token is sent"), h.openReport)
	rest.Handle(r, rest.Public, rest.Route(tag, "POST /report/unlock", http.StatusOK, "unlockReport", "Give a report's password"), h.unlockReport)
}

func (h Routes) subject(r account.Report) ReportSubject {
	subject := ReportSubject{Name: r.Name, Tag: rest.OrNull(r.Tag), Whole: r.Whole, ExpiresAt: rest.OrNull(r.ExpiresAt)}
	if v := r.Opening; v != nil {
		subject.View = &ReportView{
			ID: rest.ID(r.View), Name: v.Name, Range: v.Range, From: v.From, To: v.To, Zone: v.Zone, Traffic: v.Traffic,
			Metric: v.Metric, Compare: v.Compare, CompareFrom: v.CompareFrom, CompareTo: v.CompareTo,
		}
	}
	if l := r.Subject; l != nil {
		subject.Link = &ReportLink{ID: rest.ID(r.Link), ShortURL: h.Base.ShortURL(link.Domain{ID: l.Domain, Host: l.Host}, l.Slug), Title: l.Title}
	}
	return subject
}

func (h Routes) showReport(r account.Report) SharedReport {
	return SharedReport{ID: rest.ID(r.ID), ReportSubject: h.subject(r), URL: h.AdminURL + "/report/" + r.Token, HasPassword: r.PasswordHash != "", CreatedAt: r.CreatedAt}
}

func (h Routes) share(ctx context.Context, caller rest.Caller, in *struct{ Body ReportRequest }) (*rest.Reply[SharedReport], error) {
	scope := account.Scope{Tag: in.Body.Tag, Whole: in.Body.Whole}
	if in.Body.ViewID != "" {
		scope.View = rest.ParseID(in.Body.ViewID)
	}
	if in.Body.LinkID != "" {
		scope.Link = rest.ParseID(in.Body.LinkID)
	}
	r, err := h.Accounts.Share(ctx, caller.Actor, scope, in.Body.Name, account.Protection{Password: in.Body.Password, ExpiresAt: in.Body.ExpiresAt})
	return &rest.Reply[SharedReport]{Body: h.showReport(r)}, err
}

func (h Routes) reports(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[rest.List[SharedReport]], error) {
	reports, err := h.Accounts.Reports(ctx, caller.Actor)
	return rest.ListOf(reports, "", h.showReport), err
}

func (h Routes) updateReport(ctx context.Context, caller rest.Caller, in *reportChange) (*rest.Reply[SharedReport], error) {
	change := account.ProtectionChange{Password: in.Body.Password.Value, ExpiresAt: in.Body.ExpiresAt.Value}
	r, err := h.Accounts.ProtectReport(ctx, caller.Actor, rest.ParseID(in.ID), change)
	return &rest.Reply[SharedReport]{Body: h.showReport(r)}, err
}

func (h Routes) revokeReport(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
	return nil, h.Accounts.RevokeReport(ctx, caller.Actor, rest.ParseID(in.ID))
}

func (h Routes) openReport(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[OpenedReport], error) {
	r, w, err := h.Accounts.OpenReport(ctx, caller.Actor)
	return &rest.Reply[OpenedReport]{Body: OpenedReport{ReportSubject: h.subject(r), Workspace: w.Name}}, err
}

func (h Routes) unlockReport(ctx context.Context, caller rest.Caller, in *struct{ Body ReportUnlockRequest }) (*rest.Reply[ReportPass], error) {
	pass, err := h.Accounts.UnlockReport(ctx, in.Body.Token, in.Body.Password, caller.IP)
	return &rest.Reply[ReportPass]{Body: ReportPass{Token: pass}}, err
}
