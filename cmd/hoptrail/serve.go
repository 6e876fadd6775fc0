package main

import (
	"context"
	"fmt"
)

type serveCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	redirectorFlags `embed:""`
	collectorFlags  `embed:""`
	redisFlags      `embed:""`
	apiFlags        `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, term console) error {
	addrs, err := c.resolve()
	if err != nil {
		return err
	}
	return withNode(ctx, c.nodeFlags, term, func(n *node) error {
		if err := n.claimData(); err != nil {
			return err
		}
		clicks, err := n.openClickStore(ctx, c.clickStoreFlags)
		if err != nil {
			return err
		}
		if n.shared, err = n.openRedis(ctx, c.redisFlags); err != nil {
			return err
		}
		handler, err := n.newAPI(ctx, c.apiFlags, addrs, clicks)
		if err != nil {
			return err
		}
		spool, err := n.openSpool(c.redirectorFlags)
		if err != nil {
			return err
		}
		if err := n.watchSpool(ctx, spool.Backlog); err != nil {
			return err
		}
		if err := n.startCollector(ctx, c.collectorFlags, spool, clicks); err != nil {
			return err
		}
		if err := n.startRedirector(ctx, c.redirectorFlags, addrs, c.Listen, spool, n.places, n.shared); err != nil {
			return err
		}
		setup, err := n.setupLink(ctx, addrs)
		if err != nil {
			return err
		}
		if err := n.startAdmin(ctx, c.AdminListen, handler); err != nil {
			return err
		}
		fmt.Fprintf(term.out, "Hoptrail is running.\n  Short links: %s\n  Dashboard:   %s\n", addrs.base, addrs.adminURL)
		if setup != "" {
			fmt.Fprintf(term.out, "\nOpen this link to create the first owner:\n  %s\n", setup)
		}
		return n.wait(ctx)
	})
}
