// Package webhooks serves a workspace's webhooks and their logs.
package webhooks

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/webhook"
)

// Webhook is a URL that is sent the workspace's events, without its secrets.
type Webhook struct {
	ID             string        `json:"id"`
	Name           string        `json:"name"`
	URL            string        `json:"url" doc:"A chat's URL is a secret, so only its host is shown."`
	Format         string        `json:"format" enum:"json,slack,discord,feishu,dingtalk,wecom"`
	HasSecret      bool          `json:"has_secret"`
	Events         []outbox.Type `json:"events" enum:"click,conversion,link.created,link.updated,link.deleted,link.broken,link.recovered,alert,report"`
	Tags           []string      `json:"tags"`
	Links          []string      `json:"links"`
	Bots           bool          `json:"bots"`
	Batch          bool          `json:"batch"`
	LimitedFolders bool          `json:"limited_folders"`
	Enabled        bool          `json:"enabled"`
	Gone           bool          `json:"gone" doc:"Whether it was turned off because its receiver answered 410."`
	CreatedAt      time.Time     `json:"created_at"`

	DeliveredAt  *time.Time `json:"delivered_at" doc:"The last success."`
	FailingSince *time.Time `json:"failing_since" doc:"The first failure since the last success."`
	Waiting      int64      `json:"waiting" doc:"Events that are still to be delivered."`
	Failed       int64      `json:"failed" doc:"Events in the log whose tries have run out."`
	BacklogLimit int64      `json:"backlog_limit" doc:"How many events may wait. Past it, the oldest are dropped."`
	Dropped      int64      `json:"dropped" doc:"Events that were ever dropped: past the limit, or after waiting for 7 days."`
	DroppedAt    *time.Time `json:"dropped_at"`
}

// WebhookSecret is shown only once.
type WebhookSecret struct {
	Secret string `json:"secret,omitempty" doc:"Signs the requests of a json webhook, as Standard Webhooks says. It is never shown again."`
}

// CreatedWebhook is a webhook that has just been made.
type CreatedWebhook struct {
	Webhook
	WebhookSecret
}

// WebhookOptions are the fields that a new webhook and a change have in common.
type WebhookOptions struct {
	Name           *string                  `json:"name,omitempty" doc:"Up to 100 characters."`
	Secret         *string                  `json:"secret,omitempty" writeOnly:"true" doc:"The signing secret that Feishu or DingTalk gave, if any."`
	Tags           rest.Clearable[[]string] `json:"tags,omitempty" doc:"Up to 100. With tags or links, only the links that have one of them are reported."`
	Links          rest.Clearable[[]string] `json:"links,omitempty" doc:"Up to 100 ids of links."`
	Bots           *bool                    `json:"bots,omitempty" doc:"Also send the clicks of bots."`
	Batch          *bool                    `json:"batch,omitempty" doc:"Send up to 1,000 clicks in one request, in data.items. A chat always gathers them."`
	LimitedFolders *bool                    `json:"limited_folders,omitempty" doc:"Also report the links in limited folders."`
	Enabled        *bool                    `json:"enabled,omitempty" doc:"What happens while a webhook is off is never sent to it."`
}

// NewWebhook makes a webhook.
type NewWebhook struct {
	URL    string        `json:"url" example:"https://example.com/hoptrail" doc:"Up to 2,048 bytes. It must be public, unless --outbound-allow names its network."`
	Events []outbox.Type `json:"events" maxItems:"50" enum:"click,conversion,link.created,link.updated,link.deleted,link.broken,link.recovered,alert,report"`
	Format string        `json:"format,omitempty" enum:"json,slack,discord,feishu,dingtalk,wecom" doc:"json by default. It cannot be changed."`
	WebhookOptions
}

// WebhookChange changes the fields that it sends.
type WebhookChange struct {
	URL    *string        `json:"url,omitempty"`
	Events *[]outbox.Type `json:"events,omitempty" maxItems:"50" enum:"click,conversion,link.created,link.updated,link.deleted,link.broken,link.recovered,alert,report"`
	WebhookOptions
}

type byID struct {
	ID string `path:"id"`
}

type change struct {
	ID   string `path:"id"`
	Body WebhookChange
}

type routes struct{ service *webhook.Service }

// Mount adds the routes.
func Mount(r *rest.Router, service *webhook.Service) {
	const tag = "Webhooks"
	h := routes{service}
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /webhooks", http.StatusCreated, "createWebhook", "Add a webhook or a chat"), h.create)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /webhooks", http.StatusOK, "listWebhooks", "List the webhooks"), h.list)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /webhooks/{id}", http.StatusOK, "getWebhook", "Get a webhook"), h.get)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PATCH /webhooks/{id}", http.StatusOK, "updateWebhook", "Change a webhook"), h.update)
	rest.Handle(r, rest.Owner, rest.Route(tag, "DELETE /webhooks/{id}", http.StatusNoContent, "deleteWebhook", "Delete a webhook, its log and what waits for it"), h.delete)
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /webhooks/{id}/secret", http.StatusOK, "renewWebhookSecret", "Replace a webhook's secret"), h.renewSecret)
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /webhooks/{id}/test", http.StatusAccepted, "testWebhook", "Send a test"), h.test)
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /webhooks/{id}/retry", http.StatusNoContent, "retryWebhook", "Send now all that has failed or waits for another try"), h.retry)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /webhooks/{id}/deliveries", http.StatusOK, "listDeliveries", "List a webhook's deliveries, newest first"), h.deliveries)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /webhooks/{id}/deliveries/{delivery}", http.StatusOK, "getDelivery", "Get a delivery with its event"), h.delivery)
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /webhooks/{id}/deliveries/{delivery}/retry", http.StatusAccepted, "retryDelivery", "Send a delivery again"), h.sendAgain)
}

func show(w webhook.Status) Webhook {
	links := make([]string, len(w.Links))
	for i, id := range w.Links {
		links[i] = rest.ID(id)
	}
	return Webhook{
		ID: rest.ID(w.ID), Name: w.Name, URL: webhook.ShownURL(w.Webhook), Format: w.Format, HasSecret: w.Secret != "",
		Events: w.Events, Tags: rest.OrEmpty(w.Tags), Links: links, Bots: w.Bots, Batch: w.Batch, LimitedFolders: w.LimitedFolders,
		Enabled: w.Off == "", Gone: w.Off == outbox.Gone, CreatedAt: w.CreatedAt,
		DeliveredAt: rest.OrNull(w.DeliveredAt), FailingSince: rest.OrNull(w.FailingSince), Waiting: w.Waiting, Failed: w.Failed,
		BacklogLimit: outbox.MaxBacklog, Dropped: w.Dropped, DroppedAt: rest.OrNull(w.DroppedAt),
	}
}

func (o WebhookOptions) fields(url *string, events *[]outbox.Type) webhook.Fields {
	f := webhook.Fields{
		Name: o.Name, URL: url, Secret: o.Secret, Events: events, Tags: o.Tags.Value,
		Bots: o.Bots, Batch: o.Batch, LimitedFolders: o.LimitedFolders, Enabled: o.Enabled,
	}
	if o.Links.Value != nil {
		f.Links = new([]int64)
		for _, id := range *o.Links.Value {
			*f.Links = append(*f.Links, rest.ParseID(id))
		}
	}
	return f
}

func (h routes) create(ctx context.Context, caller rest.Caller, in *struct{ Body NewWebhook }) (*rest.Reply[CreatedWebhook], error) {
	w, err := h.service.Create(ctx, caller.Actor, cmp.Or(in.Body.Format, webhook.JSON), in.Body.fields(&in.Body.URL, &in.Body.Events))
	created := CreatedWebhook{Webhook: show(webhook.Status{Webhook: w})}
	if w.Format == webhook.JSON {
		created.Secret = w.Secret
	}
	return &rest.Reply[CreatedWebhook]{Body: created}, err
}

func (h routes) list(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Webhook]], error) {
	all, err := h.service.List(ctx, caller.Actor)
	return rest.ListOf(all, "", show), err
}

func (h routes) get(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[Webhook], error) {
	w, err := h.service.Get(ctx, caller.Actor, rest.ParseID(in.ID))
	return &rest.Reply[Webhook]{Body: show(w)}, err
}

func (h routes) update(ctx context.Context, caller rest.Caller, in *change) (*rest.Reply[Webhook], error) {
	w, err := h.service.Update(ctx, caller.Actor, rest.ParseID(in.ID), in.Body.fields(in.Body.URL, in.Body.Events))
	return &rest.Reply[Webhook]{Body: show(w)}, err
}

func (h routes) delete(ctx context.Context, caller rest.Caller, in *byID) (*struct{}, error) {
	return nil, h.service.Delete(ctx, caller.Actor, rest.ParseID(in.ID))
}

func (h routes) renewSecret(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[WebhookSecret], error) {
	secret, err := h.service.RenewSecret(ctx, caller.Actor, rest.ParseID(in.ID))
	return &rest.Reply[WebhookSecret]{Body: WebhookSecret{secret}}, err
}
