// Package api serves the REST API, sign-in and the endpoints of other shorteners.
package api

import (
	"log/slog"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/api/internal/accounts"
	"github.com/hoptrail/hoptrail/api/internal/admin"
	"github.com/hoptrail/hoptrail/api/internal/archive"
	"github.com/hoptrail/hoptrail/api/internal/compat"
	"github.com/hoptrail/hoptrail/api/internal/conversions"
	"github.com/hoptrail/hoptrail/api/internal/geoip"
	"github.com/hoptrail/hoptrail/api/internal/links"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/api/internal/transfers"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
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

	Accounts     *account.Service
	Links        *link.Service
	Conversions  *conversion.Service
	Stats        *stats.Service
	Transfer     *transfer.Service
	Backup       backup.Source
	GeoIP        *geo.DB
	GeoIPUpdater *geo.Updater

	Instance   admin.Store
	LinkTotals compat.Totals
	Clicks     *clickstore.Store
	Pipeline   *freshness.Monitor
	Jobs       *jobs.Runner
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

	links.Routes{Links: c.Links, Base: c.Base}.Mount(r)
	conversions.Mount(r, c.Conversions)
	statistics.Mount(r, c.Stats)
	transfers.Mount(r, c.Transfer, c.Stats)
	compat.Mount(r, c.Links, c.Stats, c.LinkTotals)
	accounts.Routes{Accounts: c.Accounts, Settings: c.Instance, Base: c.Base, AdminURL: c.AdminURL}.Mount(r)
	admin.Routes{Accounts: c.Accounts, Store: c.Instance, Clicks: c.Clicks, Pipeline: c.Pipeline, Jobs: c.Jobs}.Mount(r)
	archive.Mount(r, c.Backup)
	geoip.Mount(r, c.GeoIP, c.GeoIPUpdater)
	return engine
}
