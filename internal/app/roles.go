package app

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hoptrail/hoptrail/internal/jobs"
)

// Serve runs every role in one process until ctx ends. Like each role, it tells out when it is running.
func Serve(ctx context.Context, s Settings, out io.Writer) error {
	n := newNode(s)
	addrs, err := n.resolveListening(ctx)
	if err != nil {
		return err
	}
	if err := n.claimData(); err != nil {
		return err
	}
	return n.runService(ctx, out, func(a *admin, out io.Writer) error {
		// Redirects need only the links, so they do not wait for the click store.
		if err := n.refuseUnfinishedRestore(ctx); err != nil {
			return err
		}
		if err := n.openHTTPS(ctx, addrs, true); err != nil {
			return err
		}
		if err := n.openRedis(ctx); err != nil {
			return err
		}
		spooled, err := n.openSpool(ctx)
		if err != nil {
			return err
		}
		carry, err := n.prepareCarrying(ctx, spooled)
		if err != nil {
			return err
		}
		if err := n.startRedirector(ctx, addrs, spooled); err != nil {
			return err
		}
		services, err := n.startAPI(ctx, a, addrs)
		if err != nil {
			return err
		}
		if s.ClickStore.ClickHouse == "" {
			a.needs = append(a.needs, need{"the click store", n.clicks.Ping})
		}
		if err := carry(); err != nil {
			return err
		}
		fmt.Fprintf(out, "Hoptrail is running.\n  Short links: %s\n  Dashboard:   %s\n", addrs.base, addrs.adminURL)
		return printSetupLink(ctx, out, services.Accounts, addrs)
	})
}

// RunRedirector needs MySQL to start, and after that no server to stay ready: cached links redirect, and clicks wait in
// the spool.
func RunRedirector(ctx context.Context, s Settings, out io.Writer) error {
	if s.MySQL == "" || len(s.Kafka.Kafka) == 0 {
		return errors.New("a redirector needs --mysql and --kafka; on one machine, use serve")
	}
	n := newNode(s)
	addrs, err := n.resolveListening(ctx)
	if err != nil {
		return err
	}
	topic, err := n.openTopic()
	if err != nil {
		return err
	}
	if err := n.claimData(); err != nil {
		return err
	}
	return n.runService(ctx, out, func(a *admin, out io.Writer) error {
		a.redirectsOnly = true
		if err := n.openHTTPS(ctx, addrs, false); err != nil {
			return err
		}
		if err := n.openRedis(ctx); err != nil {
			return err
		}
		spooled, err := n.openSpool(ctx)
		if err != nil {
			return err
		}
		if err := n.ownTopic(ctx, topic); err != nil {
			return err
		}
		ship, err := n.prepareShipping(ctx, spooled, topic)
		if err != nil {
			return err
		}
		ship()
		if err := n.startRedirector(ctx, addrs, spooled); err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "The redirector is running.\n  Short links: %s\n", addrs.base)
		return err
	})
}

// RunCollector is ready while both stores and Kafka answer, and it is in its group.
func RunCollector(ctx context.Context, s Settings, out io.Writer) error {
	if !s.onServers() || len(s.Kafka.Kafka) == 0 {
		return errors.New("a collector needs --mysql, --kafka and --clickhouse; on one machine, use serve")
	}
	n := newNode(s)
	if err := n.choosePort(ctx, "--admin-listen", &n.settings.Addresses.AdminListen); err != nil {
		return err
	}
	topic, err := n.openTopic()
	if err != nil {
		return err
	}
	return n.runService(ctx, out, func(a *admin, out io.Writer) error {
		a.awaited.Store("the click store")
		if err := n.openClickStore(ctx); err != nil {
			return err
		}
		a.awaited.Store("Kafka")
		if err := n.ownTopic(ctx, topic); err != nil {
			return err
		}
		if err := topic.Await(ctx); err != nil {
			return err
		}
		progress, err := n.collectTopic(ctx, topic)
		if err != nil {
			return err
		}
		n.metrics.MustRegister(jobs.NewMetrics(n.jobs))
		a.needs = []need{{"the link store", n.store.Ping}, {"the click store", n.clicks.Ping}, {"Kafka", progress.Ping}}
		_, err = fmt.Fprintln(out, "The collector is running.")
		return err
	})
}

// RunAPI stays ready while ClickHouse is down, since links can still be made and edited.
func RunAPI(ctx context.Context, s Settings, out io.Writer) error {
	if !s.onServers() {
		return errors.New("an API process needs --mysql and --clickhouse; on one machine, use serve")
	}
	n := newNode(s)
	if err := n.choosePort(ctx, "--admin-listen", &n.settings.Addresses.AdminListen); err != nil {
		return err
	}
	addrs, err := n.settings.Addresses.resolve(n.log)
	if err != nil {
		return err
	}
	return n.runService(ctx, out, func(a *admin, out io.Writer) error {
		if err := n.openHTTPS(ctx, addrs, true); err != nil {
			return err
		}
		if err := n.openRedis(ctx); err != nil {
			return err
		}
		services, err := n.startAPI(ctx, a, addrs)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "The API is running.\n  Dashboard: %s\n", addrs.adminURL)
		return printSetupLink(ctx, out, services.Accounts, addrs)
	})
}
