// Package alerts serves the settings of alerts and of the checks of destinations.
package alerts

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/alert"
)

// AlertSettings say what a workspace is told of.
type AlertSettings struct {
	CheckDestinations bool   `json:"check_destinations" doc:"Fetch the links' destinations on a schedule, and tell of those that break."`
	Traffic           bool   `json:"traffic" doc:"Tell of an hour with far more or fewer people than usual."`
	Limits            bool   `json:"limits" doc:"Tell of links that have used 90% of a click limit of 10 or more."`
	Expiry            bool   `json:"expiry" doc:"Tell of links three days before they expire."`
	Pipeline          bool   `json:"pipeline" doc:"Tell of dropped clicks and stuck stages in the whole install."`
	Timezone          string `json:"timezone" doc:"The clock by which hours are compared and times are written."`
	MailMe            bool   `json:"mail_me" doc:"Whether the caller gets the alerts by mail."`
	CanMail           bool   `json:"can_mail" doc:"Whether --smtp is set."`
	Receivers         int    `json:"receivers" doc:"How many webhooks, chats and mailboxes get the alerts."`
}

// AlertSettingsEdit holds the settings that are to change.
type AlertSettingsEdit struct {
	CheckDestinations *bool   `json:"check_destinations,omitempty" doc:"Turning it off clears every link's broken state."`
	Traffic           *bool   `json:"traffic,omitempty"`
	Limits            *bool   `json:"limits,omitempty"`
	Expiry            *bool   `json:"expiry,omitempty"`
	Pipeline          *bool   `json:"pipeline,omitempty" doc:"Only an admin can turn it on."`
	Timezone          *string `json:"timezone,omitempty" maxLength:"64" example:"Europe/Berlin"`
}

// AlertMail says whether the caller wants alerts by mail.
type AlertMail struct {
	Enabled bool `json:"enabled"`
}

type routes struct{ service *alert.Service }

// Mount adds the routes under /alerts.
func Mount(r *rest.Router, service *alert.Service) {
	const tag = "Alerts"
	h := routes{service}
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /alerts", http.StatusOK, "getAlerts", "Read the settings of alerts and checks"), h.get)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PATCH /alerts", http.StatusOK, "updateAlerts", "Turn alerts and checks on or off"), h.change)
	rest.Handle(r, rest.Viewer, rest.Route(tag, "PUT /alerts/mail", http.StatusOK, "setAlertMail", "Get the alerts by mail, as a signed-in member"), h.setMail)
}

func (h routes) reply(s alert.Status, err error) (*rest.Reply[AlertSettings], error) {
	return &rest.Reply[AlertSettings]{Body: AlertSettings{
		CheckDestinations: s.CheckDestinations, Traffic: s.Traffic, Limits: s.Limits, Expiry: s.Expiry, Pipeline: s.Pipeline,
		Timezone: s.Zone, MailMe: s.MailMe, CanMail: h.service.CanMail, Receivers: s.Receivers,
	}}, err
}

func (h routes) get(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[AlertSettings], error) {
	return h.reply(h.service.Get(ctx, c.Actor))
}

func (h routes) change(ctx context.Context, c rest.Caller, in *struct{ Body AlertSettingsEdit }) (*rest.Reply[AlertSettings], error) {
	b := in.Body
	return h.reply(h.service.Change(ctx, c.Actor, alert.Fields{
		CheckDestinations: b.CheckDestinations, Traffic: b.Traffic, Limits: b.Limits, Expiry: b.Expiry, Pipeline: b.Pipeline, Zone: b.Timezone,
	}))
}

func (h routes) setMail(ctx context.Context, c rest.Caller, in *struct{ Body AlertMail }) (*rest.Reply[AlertSettings], error) {
	return h.reply(h.service.SetMail(ctx, c.Actor, in.Body.Enabled))
}
