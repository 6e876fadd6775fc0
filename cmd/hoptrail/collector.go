package main

import (
	"context"
	"errors"
	"fmt"
)

type collectorCommand struct {
	nodeFlags       `embed:""`
	adminListenFlag `embed:""`
	clickStoreFlags `embed:""`
	kafkaFlags      `embed:""`
	collectorFlags  `embed:""`
}

func (c *collectorCommand) Run(ctx context.Context, term console) error {
	if c.MySQL == "" || len(c.Kafka) == 0 || c.ClickHouse == "" {
		return errors.New("a collector needs --mysql, --kafka and --clickhouse; on one machine, use serve")
	}
	n := newNode(c.nodeFlags, term)
	if err := n.choosePort(ctx, "--admin-listen", &c.AdminListen); err != nil {
		return err
	}
	topic, err := n.openTopic(c.kafkaFlags)
	if err != nil {
		return err
	}
	return n.runService(ctx, c.AdminListen, func(a *admin) error {
		a.awaited.Store("the click store")
		clicks, err := n.openClickStore(ctx, c.clickStoreFlags)
		if err != nil {
			return err
		}
		a.awaited.Store("Kafka")
		if err := topic.Await(ctx); err != nil {
			return err
		}
		progress, err := n.collectTopic(ctx, c.collectorFlags, topic, c.group(), clicks)
		if err != nil {
			return err
		}
		a.needs = []need{{"the link store", n.store.Ping}, {"the click store", clicks.Ping}, {"Kafka", progress.Ping}}
		_, err = fmt.Fprintln(term.out, "The collector is running.")
		return err
	})
}
