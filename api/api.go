// Package api serves the REST API, sign-in and the endpoints of other shorteners.
package api

import (
	"log/slog"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/api/internal/accounts"
	"github.com/hoptrail/hoptrail/api/internal/admin"
	"github.com/hoptrail/hoptrail/api/internal/alerts"
	"github.com/hoptrail/hoptrail/api/internal/archive"
	"github.com/hoptrail/hoptrail/api/internal/assistant"
	"github.com/hoptrail/hoptrail/api/internal/auditlog"
	"github.com/hoptrail/hoptrail/api/internal/brands"
	"github.com/hoptrail/hoptrail/api/internal/compat"
	"github.com/hoptrail/hoptrail/api/internal/conversions"
	"github.com/hoptrail/hoptrail/api/internal/domainstate"
	"github.com/hoptrail/hoptrail/api/internal/geoip"
	"github.com/hoptrail/hoptrail/api/internal/links"
	"github.com/hoptrail/hoptrail/api/internal/mailing"
	"github.com/hoptrail/hoptrail/api/internal/marks"
	"github.com/hoptrail/hoptrail/api/internal/notes"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/schedules"
	"github.com/hoptrail/hoptrail/api/internal/shops"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/api/internal/transfers"
	"github.com/hoptrail/hoptrail/api/internal/views"
	"github.com/hoptrail/hoptrail/api/internal/webhooks"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/domains"
	"github.com/hoptrail/hoptrail/internal/instance"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/note"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/internal/scheduled"
	"github.com/hoptrail/hoptrail/internal/shop"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/verdict"
	"github.com/hoptrail/hoptrail/internal/webhook"
)

// Config is what the API works with.
type Config struct {
	Log     *slog.Logger
	Metrics prometheus.Registerer
	Proxies clientip.Proxies
	// Base and AdminURL are the public addresses of short links and of the dashboard.
	Base     link.Origin
	AdminURL string
	// Dashboard serves every path that is not the API's.
	Dashboard http.Handler

	Accounts    *account.Service
	Links       *link.Service
	Domains     *domains.Service
	Conversions *conversion.Service
	Shops       *shop.Service
	Stats       *stats.Service
	Marks       *verdict.Service
	Views       *savedview.Service
	Notes       *note.Service
	Brands      *brand.Service
	Transfer    *transfer.Service
	Instance    *instance.Service
	Webhooks    *webhook.Service
	Alerts      *alert.Service
	Mail        *mail.Service
	Scheduled   *scheduled.Service
}

// New returns the handler of the API and the dashboard.
func New(c Config) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	engine.HandleMethodNotAllowed, engine.RedirectTrailingSlash = true, false
	r := rest.NewRouter(engine, c.Accounts, c.Proxies, c.Log)
	engine.Use(measure(c.Metrics), protect(r))
	engine.NoMethod(wrongMethod)
	engine.NoRoute(unrouted(c.Dashboard))

	brands.Routes{Brands: c.Brands, Links: c.Links, Base: c.Base}.Mount(r)
	links.Routes{Links: c.Links, Brands: c.Brands, Base: c.Base}.Mount(r)
	domainstate.Mount(r, c.Domains)
	conversions.Mount(r, c.Conversions)
	conversions.Ledger{Conversions: c.Conversions, Stats: c.Stats}.Mount(r)
	shops.Routes{Shops: c.Shops, AdminURL: c.AdminURL}.Mount(r)
	statistics.Mount(r, c.Stats)
	marks.Mount(r, c.Marks)
	views.Mount(r, c.Views)
	schedules.Mount(r, c.Scheduled, c.Dashboard)
	mailing.Mount(r, c.Mail)
	notes.Mount(r, c.Notes)
	webhooks.Mount(r, c.Webhooks)
	alerts.Mount(r, c.Alerts)
	transfers.Mount(r, c.Transfer, c.Stats)
	compat.Mount(r, c.Links, c.Stats)
	accounts.Routes{Accounts: c.Accounts, Instance: c.Instance, Base: c.Base, AdminURL: c.AdminURL}.Mount(r)
	admin.Routes{Accounts: c.Accounts, Instance: c.Instance}.Mount(r)
	archive.Mount(r, c.Instance)
	geoip.Mount(r, c.Instance)
	auditlog.Mount(r)
	assistant.Mount(r)
	return engine
}
