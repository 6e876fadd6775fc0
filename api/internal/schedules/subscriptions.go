package schedules

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/scheduled"
)

// Subscription is what the reader of a mailed report may know of its schedule.
type Subscription struct {
	Name       string `json:"name"`
	Workspace  string `json:"workspace"`
	Email      string `json:"email"`
	Subscribed bool   `json:"subscribed"`
}

// SubscriptionRequest stops or resumes a mailed report.
type SubscriptionRequest struct {
	Token      string `json:"token" doc:"The last part of the mail's unsubscribe link."`
	Subscribed bool   `json:"subscribed"`
}

func (h routes) mountSubscriptions(r *rest.Router, dashboard http.Handler) {
	rest.Handle(r, rest.Public, rest.Route(tag, "GET /subscription", http.StatusOK, "getSubscription", "See what an unsubscribe link is for"), h.subscription)
	rest.Handle(r, rest.Public, rest.Route(tag, "PUT /subscription", http.StatusNoContent, "setSubscription", "Stop or resume a mailed report"), h.subscribe)

	// Mail scanners open every link, so a GET only shows a page. A mail program's own button posts to the same address (RFC 8058).
	const path = scheduled.UnsubscribePath + ":token"
	r.Engine.Match([]string{http.MethodGet, http.MethodHead}, path, gin.WrapH(dashboard))
	r.Engine.POST(path, func(c *gin.Context) {
		if err := h.service.Subscribe(c.Request.Context(), c.Param("token"), false); err != nil {
			r.Problem(c.Request.Context(), "unsubscribe", err).Write(c.Writer)
			return
		}
		c.String(http.StatusOK, "You are unsubscribed.")
	})
}

func (h routes) subscription(ctx context.Context, _ rest.Caller, in *struct {
	Token string `query:"token" required:"true"`
}) (*rest.Reply[Subscription], error) {
	s, w, err := h.service.Subscription(ctx, in.Token)
	if err != nil {
		return nil, err
	}
	to := s.Subscriptions[0]
	return &rest.Reply[Subscription]{Body: Subscription{Name: s.ViewName, Workspace: w.Name, Email: to.Address, Subscribed: !to.Ended}}, nil
}

func (h routes) subscribe(ctx context.Context, _ rest.Caller, in *struct{ Body SubscriptionRequest }) (*struct{}, error) {
	return nil, h.service.Subscribe(ctx, in.Body.Token, in.Body.Subscribed)
}
