// Package shops serves the integrations with Stripe and Shopify: their settings, and the address that they send events to.
package shops

import (
	"context"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/shop"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

// hookPath starts the address of every integration.
const hookPath = rest.Prefix + "/hooks/"

// Integration is an address for a shop's events, without its secret.
type Integration struct {
	ID         string     `json:"id"`
	Kind       inbox.Kind `json:"kind" enum:"stripe,shopify"`
	URL        string     `json:"url" doc:"Where Stripe or Shopify sends its events."`
	HasSecret  bool       `json:"has_secret" doc:"Until it has one, every event is refused, and its sender tries again later."`
	RejectedAt *time.Time `json:"rejected_at" doc:"When a request last had a wrong signature under the present secret, to the minute."`
	CreatedAt  time.Time  `json:"created_at"`
}

// NewIntegration makes an integration.
type NewIntegration struct {
	Kind   inbox.Kind `json:"kind" enum:"stripe,shopify"`
	Secret string     `json:"secret,omitempty" doc:"The webhook's signing secret, which is never shown again. It can be set later."`
}

// IntegrationChange replaces a secret.
type IntegrationChange struct {
	Secret string `json:"secret" doc:"The webhook's signing secret, which is never shown again."`
}

type byID struct {
	ID string `path:"id"`
}

type change struct {
	ID   string `path:"id"`
	Body IntegrationChange
}

// Routes are the routes of integrations.
type Routes struct {
	Shops    *shop.Service
	AdminURL string
}

// Mount adds the routes.
func (h Routes) Mount(r *rest.Router) {
	const tag = "Integrations"
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /integrations", http.StatusCreated, "createIntegration", "Connect Stripe or Shopify"), h.create)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /integrations", http.StatusOK, "listIntegrations", "List the integrations"), h.list)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /integrations/{id}", http.StatusOK, "getIntegration", "Get an integration"), h.get)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PATCH /integrations/{id}", http.StatusOK, "updateIntegration", "Set an integration's signing secret"), h.update)
	rest.Handle(r, rest.Owner, rest.Route(tag, "DELETE /integrations/{id}", http.StatusNoContent, "deleteIntegration", "Delete an integration and its events"), h.delete)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /integrations/{id}/events", http.StatusOK, "listIntegrationEvents", "List the received events, newest first"), h.events)

	// The senders define this route's bodies, and its signature is its credential, so it is not in the OpenAPI document.
	r.Engine.POST(hookPath+":token", func(c *gin.Context) {
		if err := h.Shops.Receive(c.Request.Context(), c.Param("token"), c.Request.Header, c.Request.Body); err != nil {
			r.Problem(c.Request.Context(), "receiveEvent", err).Write(c.Writer)
			return
		}
		c.JSON(http.StatusOK, gin.H{"received": true})
	})
}

func (h Routes) show(i inbox.Integration) Integration {
	return Integration{
		ID: rest.ID(i.ID), Kind: i.Kind, URL: h.AdminURL + hookPath + i.Token, HasSecret: i.Secret != "",
		RejectedAt: rest.OrNull(i.RejectedAt), CreatedAt: i.CreatedAt,
	}
}

func (h Routes) create(ctx context.Context, caller rest.Caller, in *struct{ Body NewIntegration }) (*rest.Reply[Integration], error) {
	i, err := h.Shops.Create(ctx, caller.Actor, in.Body.Kind, in.Body.Secret)
	return &rest.Reply[Integration]{Body: h.show(i)}, err
}

func (h Routes) list(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Integration]], error) {
	all, err := h.Shops.List(ctx, caller.Actor)
	return rest.ListOf(all, "", h.show), err
}

func (h Routes) get(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[Integration], error) {
	i, err := h.Shops.Get(ctx, caller.Actor, rest.ParseID(in.ID))
	return &rest.Reply[Integration]{Body: h.show(i)}, err
}

func (h Routes) update(ctx context.Context, caller rest.Caller, in *change) (*rest.Reply[Integration], error) {
	i, err := h.Shops.SetSecret(ctx, caller.Actor, rest.ParseID(in.ID), in.Body.Secret)
	return &rest.Reply[Integration]{Body: h.show(i)}, err
}

func (h Routes) delete(ctx context.Context, caller rest.Caller, in *byID) (*struct{}, error) {
	return nil, h.Shops.Delete(ctx, caller.Actor, rest.ParseID(in.ID))
}
