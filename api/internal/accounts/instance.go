package accounts

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clientip"
)

// Instance is what anyone may know about an install.
type Instance struct {
	SetupNeeded       bool          `json:"setup_needed" doc:"Nobody has opened the set-up link yet."`
	BaseURL           string        `json:"base_url" doc:"The address of the default domain."`
	AdminURL          string        `json:"admin_url" doc:"The address of the dashboard."`
	Loopback          bool          `json:"loopback" doc:"Short links work only on the machine that Hoptrail runs on."`
	ForwardingIgnored bool          `json:"forwarding_ignored" doc:"This request came through a proxy that --trusted-proxies does not name."`
	RetentionDays     int           `json:"retention_days" doc:"For how many days clicks are kept, or 0 for ever."`
	SignIn            SignInMethods `json:"sign_in"`
}

// connection is how a request arrived.
type connection struct {
	peer      netip.Addr
	forwarded bool
}

// Resolve implements huma.Resolver.
func (c *connection) Resolve(ctx huma.Context) []error {
	c.peer, _ = clientip.Parse(ctx.RemoteAddr())
	c.forwarded = slices.ContainsFunc([]string{"X-Forwarded-For", "X-Real-IP", "Forwarded"}, func(name string) bool { return ctx.Header(name) != "" })
	return nil
}

func (h Routes) mountInstance(r *rest.Router) {
	rest.Handle(r, rest.Public, rest.Route("Account", "GET /instance", http.StatusOK, "getInstance", "Describe this install"),
		func(ctx context.Context, _ rest.Caller, in *connection) (*rest.Reply[Instance], error) {
			needed, err := h.Accounts.SetupNeeded(ctx)
			if err != nil {
				return nil, err
			}
			methods, err := h.signInMethods(ctx)
			if err != nil {
				return nil, err
			}
			days, err := h.Instance.RetentionDays(ctx)
			return &rest.Reply[Instance]{Body: Instance{
				SetupNeeded: needed, BaseURL: h.Base.String(), AdminURL: h.AdminURL, Loopback: loopback(h.Base.Host),
				ForwardingIgnored: in.forwarded && !r.Proxies.Trusts(in.peer), RetentionDays: days, SignIn: methods,
			}}, err
		})
}

func loopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	addr, _ := clientip.Parse(name)
	return addr.IsLoopback() || strings.HasSuffix("."+name, ".localhost")
}
