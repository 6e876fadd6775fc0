package main

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/dashboard"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
)

type apiFlags struct {
	linkFlags    `embed:""`
	accountFlags `embed:""`
}

// startAPI opens the click store and Redis, gives the admin listener the API, and returns the click store.
func (n *node) startAPI(ctx context.Context, a *admin, store clickStoreFlags, cache redisFlags, flags apiFlags, addrs addresses) (*clickstore.Store, error) {
	a.needs = []need{{"the link store", n.store.Ping}}
	a.awaited.Store("the click store")
	clicks, err := n.openClickStore(ctx, store)
	if err != nil {
		return nil, err
	}
	if n.shared, err = n.openRedis(ctx, cache); err != nil {
		return nil, err
	}
	a.app, err = n.newAPI(ctx, flags, addrs, clicks)
	return clicks, err
}

// newAPI returns the handler of the API and the dashboard.
func (n *node) newAPI(ctx context.Context, flags apiFlags, addrs addresses, clicks stats.Store) (http.Handler, error) {
	config := api.Config{
		Log: n.log, Metrics: n.metrics, Proxies: addrs.proxies, Base: addrs.base, AdminURL: addrs.adminURL,
		Clicks: clicks, Dashboard: dashboard.Handler(),
	}
	for _, wire := range []func(context.Context, apiFlags, *api.Config) error{
		n.wirePipeline, n.wireLinks, n.wireAccounts, n.wireStats, n.wireTransfer, n.wireBackup, n.wireGeoIP,
	} {
		if err := wire(ctx, flags, &config); err != nil {
			return nil, err
		}
	}
	return api.New(config), nil
}
