package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/segmentio/kafka-go"
)

const (
	// sessionTimeout is how long a killed collector's partitions wait for another.
	sessionTimeout = 10 * time.Second
	// rejoinTime is how long a collector may be between memberships before it counts as outside its group.
	rejoinTime = sessionTimeout + 5*time.Second
)

// membership lasts from one rebalance of the group to the next.
type membership struct {
	*kafka.Generation
	ctx   context.Context
	leave context.CancelFunc
}

// takePart stays in the group until ctx ends, the group's coordinator fails, or the topic goes to another install.
func (c *Consumer) takePart(ctx context.Context) error {
	t := c.topic
	// Joining a missing topic would get no partitions, or have the broker make it with its own retention.
	if _, err := t.partitions(ctx); err != nil {
		return err
	}
	if err := t.Admit(ctx); err != nil {
		return err
	}
	// Given the whole list, the library would always ask the first broker that takes a connection, even a frozen one.
	found, err := t.client.FindCoordinator(ctx, &kafka.FindCoordinatorRequest{Key: c.name, KeyType: kafka.CoordinatorKeyTypeConsumer})
	if err == nil {
		err = found.Error
	}
	if err != nil {
		return fmt.Errorf("find the coordinator of the group %s: %w", c.name, err)
	}
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		Brokers: []string{net.JoinHostPort(found.Coordinator.Host, strconv.Itoa(found.Coordinator.Port))},
		ID:      c.name, Topics: []string{t.config.Topic}, StartOffset: kafka.FirstOffset,
		Dialer:         &kafka.Dialer{ClientID: clientID, Timeout: dialTimeout, TLS: t.transport.TLS, SASLMechanism: t.transport.SASL},
		SessionTimeout: sessionTimeout, RebalanceTimeout: sessionTimeout, HeartbeatInterval: time.Second, JoinGroupBackoff: time.Second,
		WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	defer group.Close()
	for {
		generation, err := group.Next(ctx)
		if errors.Is(err, kafka.RebalanceInProgress) {
			continue
		} else if err != nil {
			return fmt.Errorf("join the group %s: %w", c.name, err)
		}
		t.log.Debug("joined the collectors' group", "group", c.name)
		if err := c.stay(ctx, c.startReaders(ctx, generation)); err != nil {
			return err
		}
	}
}

// startReaders starts a reader for each partition that a rebalance has brought.
func (c *Consumer) startReaders(ctx context.Context, generation *kafka.Generation) *membership {
	m := &membership{Generation: generation}
	m.ctx, m.leave = context.WithCancel(context.WithoutCancel(ctx))
	// The library ends a generation when any function that it started returns.
	generation.Start(func(ended context.Context) {
		defer m.leave()
		select {
		case <-ended.Done():
		case <-m.ctx.Done():
		}
	})
	committed := map[int]int64{}
	for _, partition := range generation.Assignments[c.topic.config.Topic] {
		if partition.Offset >= 0 {
			committed[partition.ID] = partition.Offset
		}
	}
	// An earlier version kept no positions, and a collector may have been killed before it reported a loss.
	if err := errors.Join(c.topic.advance(ctx, committed), c.refreshTally(ctx)); err != nil {
		c.topic.log.Warn("the topic's positions cannot be reached for now", "error", err)
	}
	for _, partition := range generation.Assignments[c.topic.config.Topic] {
		generation.Start(func(context.Context) { c.read(m, partition.ID, partition.Offset) })
	}
	return m
}

// stay returns nil when a membership ends, or else why the consumer must leave the group.
func (c *Consumer) stay(ctx context.Context, m *membership) error {
	for {
		if err := c.topic.Admit(ctx); err != nil {
			return err
		}
		c.mu.Lock()
		c.memberAt = time.Now()
		c.mu.Unlock()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-m.ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

// inGroup returns an error unless the consumer is a member of its group, or was one until an ordinary rebalance began.
func (c *Consumer) inGroup() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.memberAt) > rejoinTime {
		return fmt.Errorf("this collector is not in the group %s", c.name)
	}
	return nil
}
