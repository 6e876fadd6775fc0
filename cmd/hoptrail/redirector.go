package main

import (
	"context"
	"errors"
	"fmt"
)

type redirectorCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	kafkaFlags      `embed:""`
	redisFlags      `embed:""`
	redirectorFlags `embed:""`
}

// Run needs MySQL to start, and after that no server to stay ready: cached links redirect, and clicks wait in the spool.
func (c *redirectorCommand) Run(ctx context.Context, term console) error {
	if c.MySQL == "" || len(c.Kafka) == 0 {
		return errors.New("a redirector needs --mysql and --kafka; on one machine, use serve")
	}
	n := newNode(c.nodeFlags, term)
	addrs, err := c.resolveListening(ctx, n)
	if err != nil {
		return err
	}
	topic, err := n.openTopic(c.kafkaFlags)
	if err != nil {
		return err
	}
	if err := n.claimData(); err != nil {
		return err
	}
	return n.runService(ctx, c.AdminListen, func(*admin) error {
		shared, err := n.openRedis(ctx, c.redisFlags)
		if err != nil {
			return err
		}
		spooled, err := n.openSpool(c.redirectorFlags)
		if err != nil {
			return err
		}
		if err := n.shipSpool(ctx, spooled, topic); err != nil {
			return err
		}
		if err := n.startRedirector(ctx, c.redirectorFlags, addrs, c.Listen, spooled, n.places, shared); err != nil {
			return err
		}
		_, err = fmt.Fprintf(term.out, "The redirector is running.\n  Short links: %s\n", addrs.base)
		return err
	})
}
