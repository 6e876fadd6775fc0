// Package api serves the REST API, sign-in and the endpoints of other shorteners.
package api

import (
	"log/slog"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// Config is what the API works with. Each area of routes declares its own part, beside its mount function.
type Config struct {
	Log     *slog.Logger
	Metrics prometheus.Registerer
	Proxies clientip.Proxies
	// Base and AdminURL are the public addresses of short links and of the dashboard.
	Base     link.Origin
	AdminURL string
	Clicks   stats.Store
	Pipeline *freshness.Monitor
	// Dashboard serves every path that is not the API's.
	Dashboard http.Handler

	LinksConfig
	AccountsConfig
	StatsConfig
	TransferConfig
	BackupConfig
	GeoIPConfig
}

// New returns the handler of the API and the dashboard.
func New(config Config) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	engine.HandleMethodNotAllowed, engine.RedirectTrailingSlash = true, false
	r := rest.NewRouter(engine, config.Accounts, config.Proxies, config.Log)
	engine.Use(measure(config.Metrics), protect(r))
	engine.NoMethod(wrongMethod)
	engine.NoRoute(unrouted(config.Dashboard))
	for _, mount := range []func(*rest.Router, Config){mountLinks, mountStats, mountTransfer, mountAccounts, mountBackup, mountGeoIP} {
		mount(r, config)
	}
	return engine
}
