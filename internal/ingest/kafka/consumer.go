package kafka

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// A batch leaves when it is full, or batchEvery after the one before. The click store prefers few large inserts.
	batchClicks = 200_000
	batchBytes  = 64 << 20
	batchEvery  = 400 * time.Millisecond
	// sessionTimeout is how long a killed collector's partitions wait for another.
	sessionTimeout = 10 * time.Second
)

// Consumer is a member of the collectors' group. One goroutine at a time may fetch and commit.
type Consumer struct {
	topic  *Topic
	name   string
	chunks chan chunk
	stop   context.CancelFunc
	left   chan struct{}
	// expired counts the clicks that Kafka deleted before they were read.
	expired atomic.Int64

	// The batch is records and what to commit for them. It is complete once Fetch has returned it.
	records  [][]byte
	bytes    int
	offsets  map[*membership]map[int]int64
	complete bool
	fetched  time.Time
}

// membership lasts from one rebalance of the group to the next.
type membership struct {
	*kafka.Generation
	ctx   context.Context
	leave context.CancelFunc
}

// Consume joins a group as soon as the cluster answers. A group that is new starts at the oldest click in the topic.
func (t *Topic) Consume(group string) *Consumer {
	ctx, stop := context.WithCancel(context.Background())
	c := &Consumer{
		topic: t, name: group, chunks: make(chan chunk), stop: stop, left: make(chan struct{}), offsets: map[*membership]map[int]int64{},
	}
	go func() {
		defer close(c.left)
		_ = retry.Until(ctx, t.log, t.server, func() error { return c.takePart(ctx) }) // It fails only when ctx ends.
	}()
	return c
}

// takePart stays in the group until ctx ends.
func (c *Consumer) takePart(ctx context.Context) error {
	t := c.topic
	// Joining first would get no partitions, or have the broker make the topic with its own retention.
	if _, err := t.partitions(ctx); err != nil {
		return err
	}
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID: c.name, Brokers: t.config.Brokers, Topics: []string{t.config.Topic}, StartOffset: kafka.FirstOffset,
		Dialer:         &kafka.Dialer{ClientID: clientID, Timeout: dialTimeout, TLS: t.transport.TLS, SASLMechanism: t.transport.SASL},
		SessionTimeout: sessionTimeout, RebalanceTimeout: sessionTimeout, HeartbeatInterval: time.Second, JoinGroupBackoff: time.Second,
		WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	for retry.Until(ctx, t.log, t.server, func() error { return c.join(ctx, group) }) == nil {
		t.log.Debug("joined the collectors' group", "group", c.name)
	}
	return group.Close()
}

// join waits for the next rebalance, and starts a reader for each partition that it brings.
func (c *Consumer) join(ctx context.Context, group *kafka.ConsumerGroup) error {
	generation, err := group.Next(ctx)
	if err != nil {
		return fmt.Errorf("join the group %s: %w", c.name, err)
	}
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
	for _, partition := range generation.Assignments[c.topic.config.Topic] {
		generation.Start(func(context.Context) { c.read(m, partition.ID, partition.Offset) })
	}
	return nil
}

// Fetch waits for a batch, and returns the same one until it is committed. When ctx ends, the rest stay in Kafka.
func (c *Consumer) Fetch(ctx context.Context) ([][]byte, error) {
	for !c.complete {
		if err := c.gather(ctx); err != nil {
			return nil, err
		}
		if len(c.records) > 0 {
			c.complete, c.fetched = true, time.Now()
		} else if err := c.Commit(ctx); err != nil { // Readers have only moved their positions.
			return nil, err
		}
	}
	return c.records, nil
}

// gather waits for one chunk, and adds more until the batch is full, or is due and no reader has one ready.
func (c *Consumer) gather(ctx context.Context) error {
	var due <-chan time.Time
	for len(c.records) < batchClicks && c.bytes < batchBytes && ctx.Err() == nil {
		select {
		case next := <-c.chunks:
			c.add(next)
		default:
			select {
			case next := <-c.chunks:
				c.add(next)
			case <-due:
				return nil
			case <-ctx.Done():
			}
		}
		due = time.After(batchEvery - time.Since(c.fetched))
	}
	return ctx.Err()
}

func (c *Consumer) add(next chunk) {
	c.records, c.bytes = append(c.records, next.records...), c.bytes+next.bytes
	if c.offsets[next.member] == nil {
		c.offsets[next.member] = map[int]int64{}
	}
	c.offsets[next.member][next.partition] = next.end
}

// Commit gives up the last batch. If that fails, the group reads it again.
func (c *Consumer) Commit(context.Context) (err error) {
	for m, offsets := range c.offsets {
		if m.ctx.Err() != nil {
			continue // A rebalance has already handed these partitions out again, at their committed offsets.
		}
		if err = m.CommitOffsets(map[string]map[int]int64{c.topic.config.Topic: offsets}); err != nil {
			// With no later click there would be no later commit, and the group would seem to lag for ever.
			m.leave()
			err = fmt.Errorf("%s: %w", c.topic.server, err)
		}
	}
	clear(c.offsets)
	clear(c.records)
	c.records, c.bytes, c.complete = c.records[:0], 0, false
	return err
}

// Close leaves the group, so that the others take over at once. It waits only briefly for a cluster that is down.
func (c *Consumer) Close() error {
	c.stop()
	select {
	case <-c.left:
	case <-time.After(2 * time.Second):
	}
	return nil
}
