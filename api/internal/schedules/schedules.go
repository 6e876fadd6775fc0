// Package schedules serves the routes of scheduled reports.
package schedules

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/scheduled"
)

const (
	tag       = "Scheduled reports"
	usualHour = 8
)

// ScheduledReportRequest says which view is sent when, and to whom. Webhooks that ask for the report event get it too.
type ScheduledReportRequest struct {
	ViewID string          `json:"view_id"`
	Every  scheduled.Every `json:"every" enum:"day,week,month" doc:"The period that each report covers, in place of the view's range. A week starts on Monday."`
	Hour   *int            `json:"hour,omitempty" doc:"When it is sent on the day after its period, from 0 to 23. The default is 8."`
	Zone   string          `json:"tz,omitempty" doc:"The zone of the period and the hour. The default is the view's."`
	Emails []string        `json:"emails,omitempty" doc:"At most 50. They need --smtp."`
	ChatID string          `json:"chat_id,omitempty" doc:"One of /scheduled-reports/chats."`
}

func (r ScheduledReportRequest) plan() scheduled.Plan {
	p := scheduled.Plan{View: rest.ParseID(r.ViewID), Every: r.Every, Hour: usualHour, Zone: r.Zone, Emails: r.Emails}
	if r.Hour != nil {
		p.Hour = *r.Hour
	}
	if r.ChatID != "" {
		p.Chat = rest.ParseID(r.ChatID)
	}
	return p
}

// ScheduledReport is a saved view that is sent regularly.
type ScheduledReport struct {
	ID           string            `json:"id"`
	ViewID       string            `json:"view_id"`
	Name         string            `json:"name" doc:"The view's name."`
	Every        scheduled.Every   `json:"every" enum:"day,week,month"`
	Hour         int               `json:"hour"`
	Zone         string            `json:"tz"`
	Emails       []string          `json:"emails" nullable:"false"`
	Unsubscribed []string          `json:"unsubscribed" nullable:"false" doc:"Those of emails that are sent nothing, by their own choice."`
	ChatID       string            `json:"chat_id,omitempty"`
	ScheduledBy  string            `json:"scheduled_by" doc:"Who saved it last. The report has their rights."`
	NextAt       time.Time         `json:"next_at" doc:"It waits longer while clicks of its period are on their way."`
	SentAt       *time.Time        `json:"sent_at" doc:"When the schedule last put a report in the outbox."`
	Problem      scheduled.Problem `json:"problem,omitempty" enum:"scheduler_gone,view_refused,no_mail,chat_refused" doc:"Why the last report did not go to everyone."`
	CreatedAt    time.Time         `json:"created_at"`
}

func show(s scheduled.Schedule) ScheduledReport {
	shown := ScheduledReport{
		ID: rest.ID(s.ID), ViewID: rest.ID(s.View), Name: s.ViewName, Every: s.Every, Hour: s.Hour, Zone: s.Zone, Emails: rest.OrEmpty(s.Emails),
		Unsubscribed: []string{}, ScheduledBy: s.SchedulerName, NextAt: s.DueAt, SentAt: rest.OrNull(s.SentAt), Problem: s.Problem, CreatedAt: s.CreatedAt,
	}
	if s.Chat != 0 {
		shown.ChatID = rest.ID(s.Chat)
	}
	for _, to := range s.Subscriptions {
		if to.Ended {
			shown.Unsubscribed = append(shown.Unsubscribed, to.Address)
		}
	}
	return shown
}

// ReportChat is a chat that a report can go to.
type ReportChat struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Format string `json:"format"`
}

// ReportSent counts the messages that are on their way.
type ReportSent struct {
	Mails    int               `json:"mails"`
	Webhooks int               `json:"webhooks" doc:"Chats are among them."`
	Problem  scheduled.Problem `json:"problem,omitempty" enum:"no_mail,chat_refused" doc:"Why some receivers get nothing."`
}

type routes struct{ service *scheduled.Service }

// Mount adds the routes. The dashboard shows the page of an unsubscribe link.
func Mount(r *rest.Router, service *scheduled.Service, dashboard http.Handler) {
	h := routes{service}
	rest.Handle(r, rest.Editor, rest.Route(tag, "GET /scheduled-reports", http.StatusOK, "listScheduledReports", "List the scheduled reports"), h.list)
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /scheduled-reports", http.StatusCreated, "createScheduledReport", "Schedule a report of a saved view"), h.create)
	rest.Handle(r, rest.Editor, rest.Route(tag, "GET /scheduled-reports/chats", http.StatusOK, "listReportChats", "List the chats that a report can go to"), h.chats)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PUT /scheduled-reports/{id}", http.StatusOK, "replaceScheduledReport", "Change a scheduled report, and take it over"), h.replace)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /scheduled-reports/{id}", http.StatusNoContent, "deleteScheduledReport", "Delete a scheduled report"), h.remove)
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /scheduled-reports/{id}/send", http.StatusAccepted, "sendScheduledReport", "Send the last whole period's report now"), h.send)
	h.mountSubscriptions(r, dashboard)
}

type byID struct {
	ID string `path:"id"`
}

func (h routes) list(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[ScheduledReport]], error) {
	all, err := h.service.List(ctx, caller.Actor)
	return rest.ListOf(all, "", show), err
}

func (h routes) chats(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[ReportChat]], error) {
	chats, err := h.service.Chats(ctx, caller.Actor)
	return rest.ListOf(chats, "", func(w outbox.Webhook) ReportChat {
		return ReportChat{ID: rest.ID(w.ID), Name: w.Name, Format: w.Format}
	}), err
}

func (h routes) create(ctx context.Context, caller rest.Caller, in *struct{ Body ScheduledReportRequest }) (*rest.Reply[ScheduledReport], error) {
	s, err := h.service.Create(ctx, caller.Actor, in.Body.plan())
	return &rest.Reply[ScheduledReport]{Body: show(s)}, err
}

func (h routes) replace(ctx context.Context, caller rest.Caller, in *struct {
	ID   string `path:"id"`
	Body ScheduledReportRequest
}) (*rest.Reply[ScheduledReport], error) {
	s, err := h.service.Replace(ctx, caller.Actor, rest.ParseID(in.ID), in.Body.plan())
	return &rest.Reply[ScheduledReport]{Body: show(s)}, err
}

func (h routes) remove(ctx context.Context, caller rest.Caller, in *byID) (*struct{}, error) {
	return nil, h.service.Delete(ctx, caller.Actor, rest.ParseID(in.ID))
}

func (h routes) send(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[ReportSent], error) {
	sent, err := h.service.SendNow(ctx, caller.Actor, rest.ParseID(in.ID))
	return &rest.Reply[ReportSent]{Body: ReportSent(sent)}, err
}
