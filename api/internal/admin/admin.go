// Package admin holds the routes by which the instance's admin sees its users, its size and its health.
package admin

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/instance"
)

// Routes is what the routes work with.
type Routes struct {
	Accounts *account.Service
	Instance *instance.Service
}

// Mount adds the routes.
func (h Routes) Mount(r *rest.Router) {
	const tag = "Admin"
	rest.Handle(r, rest.Admin, rest.Route(tag, "GET /admin/users", http.StatusOK, "listUsers", "List all users"), h.users)
	rest.Handle(r, rest.Admin, rest.Route(tag, "PATCH /admin/users/{id}", http.StatusNoContent, "setAdmin", "Give or take the admin's rights"), h.setAdmin)
	rest.Handle(r, rest.Admin, rest.Route(tag, "DELETE /admin/users/{id}", http.StatusNoContent, "deleteUser", "Delete a user"), h.deleteUser)
	rest.Handle(r, rest.Admin, rest.Route(tag, "GET /admin/usage", http.StatusOK, "getUsage", "Count links, clicks and storage"), h.usage)
	rest.Handle(r, rest.Admin, rest.Route(tag, "GET /admin/pipeline", http.StatusOK, "getPipeline", "Get the health of the click pipeline"), h.pipeline)
	rest.Handle(r, rest.Admin, rest.Route(tag, "GET /admin/retention", http.StatusOK, "getRetention", "Get how long clicks are kept"), h.retention)
	rest.Handle(r, rest.Admin, rest.Route(tag, "PUT /admin/retention", http.StatusOK, "setRetention", "Set how long clicks are kept"), h.setRetention)
}

// Retention is how long clicks are kept.
type Retention struct {
	Days int `json:"days" minimum:"0" maximum:"36500" doc:"Whole UTC days before today, or 0 for ever. Older clicks are deleted for good."`
}

func (h Routes) retention(ctx context.Context, _ rest.Caller, _ *struct{}) (*rest.Reply[Retention], error) {
	days, err := h.Instance.RetentionDays(ctx)
	return &rest.Reply[Retention]{Body: Retention{Days: days}}, err
}

func (h Routes) setRetention(ctx context.Context, caller rest.Caller, in *struct{ Body Retention }) (*rest.Reply[Retention], error) {
	return &rest.Reply[Retention]{Body: in.Body}, h.Instance.SetRetentionDays(ctx, caller.Actor, in.Body.Days)
}
