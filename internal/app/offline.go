package app

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/collector"
	"github.com/hoptrail/hoptrail/internal/demo"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/verdict"
)

// withStores opens both stores for a command that works on them and exits. If either is embedded, it first claims the
// data folder, so that it migrates nothing under a running server.
func withStores(ctx context.Context, s Settings, use func(*node) error) (err error) {
	if s.Existing {
		if err := s.requireStores(); err != nil {
			return err
		}
	}
	n := newNode(s)
	defer func() { err = errors.Join(err, n.stop()) }()
	if !s.onServers() {
		if err := n.claimData(); err != nil {
			return err
		}
	}
	if err := n.open(ctx); err != nil {
		return err
	}
	if err := n.openClickStore(ctx); err != nil {
		return err
	}
	return use(n)
}

// WithServices opens the stores for as long as use runs, and gives it the same services as the API has.
func WithServices(ctx context.Context, s Settings, use func(*Services) error) error {
	return withStores(ctx, s, func(n *node) error {
		addrs, err := s.Addresses.resolve(n.log)
		if err != nil {
			return err
		}
		services, err := n.newServices(ctx, addrs.base)
		if err != nil {
			return err
		}
		return use(services)
	})
}

// RollUp brings the verdicts, the links' totals and the rollups up to date, after a command has loaded clicks. It opens the stores
// anew, which applies the migrations that came after a restored archive.
func RollUp(ctx context.Context, s Settings, progress func(done, total int)) error {
	return withStores(ctx, s, func(n *node) error {
		// With a shared click store a collector may be judging, and only one process may. It then does this too.
		if !n.clicks.Shared() {
			if err := verdict.NewJudge(n.clicks, n.store).CatchUp(ctx); err != nil {
				return err
			}
		}
		return collector.CatchUp(ctx, n.clicks, n.store, progress)
	})
}

// FillWithSamples makes sample links and clicks in an install that has no links. Call RollUp after it.
func FillWithSamples(ctx context.Context, s Settings, clicks int64, progress func(clicks int)) (made demo.Summary, err error) {
	err = withStores(ctx, s, func(n *node) error {
		services, err := n.newServices(ctx, link.Origin{Scheme: "http", Host: "localhost"})
		if err != nil {
			return err
		}
		if holdings, err := n.store.Holdings(ctx); err != nil {
			return err
		} else if holdings == "links" {
			return errors.New("this install already has links, and sample data would mix with them; choose a new folder with --data")
		}
		made, err = demo.Fill(ctx, demo.Config{
			Accounts: services.Accounts, Links: services.Links, Brands: services.Brands, Views: services.Views, Notes: services.Notes,
			Salts: n.store, Store: n.clicks, Ledger: n.store, Clicks: clicks, Now: time.Now(), Progress: progress,
		})
		return err
	})
	return made, err
}
