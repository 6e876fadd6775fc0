package main

import (
	"context"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
)

type serveCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	kafkaFlags      `embed:""`
	redisFlags      `embed:""`
	redirectorFlags `embed:""`
	collectorFlags  `embed:""`
	apiFlags        `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, term console) error {
	n := newNode(c.nodeFlags, term)
	addrs, err := c.resolveListening(ctx, n)
	if err != nil {
		return err
	}
	if err := n.claimData(); err != nil {
		return err
	}
	return n.runService(ctx, c.AdminListen, func(a *admin) error {
		clicks, err := n.startAPI(ctx, a, c.clickStoreFlags, c.redisFlags, c.apiFlags, addrs)
		if err != nil {
			return err
		}
		spooled, err := n.openSpool(c.redirectorFlags)
		if err != nil {
			return err
		}
		if err := c.startPipeline(ctx, n, spooled, clicks); err != nil {
			return err
		}
		if err := n.startRedirector(ctx, c.redirectorFlags, addrs, c.Listen, spooled, n.places, n.shared); err != nil {
			return err
		}
		fmt.Fprintf(term.out, "Hoptrail is running.\n  Short links: %s\n  Dashboard:   %s\n", addrs.base, addrs.adminURL)
		return n.printSetupLink(ctx, addrs)
	})
}

// startPipeline carries clicks from the spool to the click store, through Kafka if there is one.
func (c *serveCommand) startPipeline(ctx context.Context, n *node, spooled *spool.Spool, clicks *clickstore.Store) error {
	if len(c.Kafka) == 0 {
		return n.collectSpool(ctx, c.collectorFlags, spooled, clicks)
	}
	topic, err := n.openTopic(c.kafkaFlags)
	if err != nil {
		return err
	}
	if _, err := n.collectTopic(ctx, c.collectorFlags, topic, c.group(), clicks); err != nil {
		return err
	}
	return n.shipSpool(ctx, spooled, topic)
}
