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
	apiFlags        `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, term console) error {
	addrs, err := c.resolve()
	if err != nil {
		return err
	}
	return withNode(ctx, c.nodeFlags, term, func(n *node) error {
		clicks, err := n.openClickStore(ctx, c.clickStoreFlags)
		if err != nil {
			return err
		}
		handler, err := n.newAPI(ctx, c.apiFlags, addrs, clicks)
		if err != nil {
			return err
		}
		if err := n.startAdmin(ctx, c.AdminListen, handler); err != nil {
			return err
		}
		fmt.Fprintf(term.out, "Hoptrail is running.\n  Short links: %s\n  Dashboard:   %s\n", addrs.base, addrs.adminURL)
		return n.wait(ctx)
	})
}
