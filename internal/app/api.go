package app

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/dashboard"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/mail"
)

// startAPI opens the click store, and gives the admin listener the API and the dashboard.
func (n *node) startAPI(ctx context.Context, a *admin, addrs addresses) (*Services, error) {
	a.needs = []need{{"the link store", n.store.Ping}}
	if err := n.serveDashboardOverHTTPS(ctx, a); err != nil {
		return nil, err
	}
	alerts, err := n.startTelling(ctx, addrs)
	if err != nil {
		return nil, err
	}
	a.awaited.Store("the click store")
	if err := n.openClickStore(ctx); err != nil {
		return nil, err
	}
	s, err := n.newServices(ctx, addrs.base)
	if err != nil {
		return nil, err
	}
	s.Accounts.Views = s.Views
	if err := n.startAccounts(ctx, s.Accounts, addrs.adminURL); err != nil {
		return nil, err
	}
	n.metrics.MustRegister(freshness.NewMetrics(n.monitor), jobs.NewMetrics(n.jobs))
	if err := n.startBackups(ctx); err != nil {
		return nil, err
	}
	n.startLimitCounter()
	n.startJobs("shops", s.Shops.Jobs)
	n.startJobs("images", s.Brands.Jobs)
	n.startClickEvents(s)
	n.startJobs("traffic", func() []jobs.Job { return []jobs.Job{alerts.TrafficJob(n.visibleClicks().Volume)} })
	a.app = api.New(api.Config{
		Log: n.log, Metrics: n.metrics, Proxies: addrs.proxies, Base: addrs.base, AdminURL: addrs.adminURL, Dashboard: dashboard.Handler(),

		Accounts: s.Accounts, Links: s.Links, Conversions: s.Conversions, Stats: s.Stats, Transfer: s.Transfer, Instance: s.Instance,
		Domains: n.https.domains, Shops: s.Shops, Marks: s.Marks, Views: s.Views, Notes: s.Notes, Brands: s.Brands, Webhooks: s.Webhooks,
		Alerts: alerts,
		Mail:   &mail.Service{Server: n.mail, Log: n.store}, Scheduled: n.startScheduledReports(s, addrs.adminURL),
	})
	return s, nil
}
