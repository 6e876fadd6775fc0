package main

import (
	"context"
	"errors"
	"fmt"
)

type apiCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	redisFlags      `embed:""`
	apiFlags        `embed:""`
}

// Run stays ready while ClickHouse is down, since links can still be made and edited.
func (c *apiCommand) Run(ctx context.Context, term console) error {
	if c.MySQL == "" || c.ClickHouse == "" {
		return errors.New("an API process needs --mysql and --clickhouse; on one machine, use serve")
	}
	n := newNode(c.nodeFlags, term)
	if err := n.choosePort(ctx, "--admin-listen", &c.AdminListen); err != nil {
		return err
	}
	addrs, err := c.resolve()
	if err != nil {
		return err
	}
	return n.runService(ctx, c.AdminListen, func(a *admin) error {
		if _, err := n.startAPI(ctx, a, c.clickStoreFlags, c.redisFlags, c.apiFlags, addrs); err != nil {
			return err
		}
		fmt.Fprintf(term.out, "The API is running.\n  Dashboard: %s\n", addrs.adminURL)
		return n.printSetupLink(ctx, addrs)
	})
}

// printSetupLink prints nothing once there is an owner.
func (n *node) printSetupLink(ctx context.Context, addrs addresses) error {
	setup, err := n.setupLink(ctx, addrs)
	if setup != "" {
		fmt.Fprintf(n.term.out, "\nOpen this link to create the first owner:\n  %s\n", setup)
	}
	return err
}
