// Package mailing serves the admin's routes for mail.
package mailing

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// MailStatus is the mail server, and the letters that were last sent through it.
type MailStatus struct {
	Server  *string      `json:"server" doc:"Its host and port. Null without --smtp."`
	From    *string      `json:"from"`
	Letters []MailLetter `json:"letters" nullable:"false" doc:"The newest 50 of the last week."`
}

// MailLetter is what became of one letter.
type MailLetter struct {
	ID       string       `json:"id"`
	Type     string       `json:"type" doc:"Such as invitation, reset, report or alert."`
	To       string       `json:"to"`
	State    outbox.State `json:"state" enum:"pending,delivered,failed,dropped" doc:"delivered says that the mail server took it."`
	Error    string       `json:"error" doc:"Why the last try failed, or empty."`
	QueuedAt time.Time    `json:"queued_at"`
}

// MailTestRequest names the mailbox of a test.
type MailTestRequest struct {
	Email    string `json:"email"`
	Language string `json:"language,omitempty" enum:"en,zh" default:"en"`
}

type routes struct{ service *mail.Service }

// Mount adds the routes under /admin/mail.
func Mount(r *rest.Router, service *mail.Service) {
	h := routes{service}
	rest.Handle(r, rest.Admin, rest.Route("Admin", "GET /admin/mail", http.StatusOK, "getMail", "Get the mail server and the latest letters"), h.status)
	rest.Handle(r, rest.Admin, rest.Route("Admin", "POST /admin/mail/test", http.StatusNoContent, "testMail", "Send a test mail"), h.test)
}

func (h routes) status(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[MailStatus], error) {
	messages, err := h.service.Latest(ctx, caller.Actor)
	status := MailStatus{Letters: []MailLetter{}}
	if server := h.service.Server; server != nil {
		status.Server, status.From = new(server.Address()), new(server.From())
	}
	for _, m := range messages {
		letter := MailLetter{ID: m.ID, Type: string(m.Type), To: m.Address, State: m.State, QueuedAt: m.QueuedAt}
		if len(m.Tries) > 0 {
			letter.Error = m.Tries[len(m.Tries)-1].Error
		}
		status.Letters = append(status.Letters, letter)
	}
	return &rest.Reply[MailStatus]{Body: status}, err
}

func (h routes) test(ctx context.Context, caller rest.Caller, in *struct{ Body MailTestRequest }) (*struct{}, error) {
	return nil, h.service.Test(ctx, caller.Actor, in.Body.Email, in.Body.Language)
}
