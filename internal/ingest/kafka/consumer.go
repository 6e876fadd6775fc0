package kafka

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// A batch leaves when it is full, or batchEvery after the one before. The click store prefers few large inserts.
	batchClicks = 200_000
	batchBytes  = 64 << 20
	batchEvery  = 400 * time.Millisecond
)

// Consumer is a member of the collectors' group. One goroutine at a time may fetch and commit.
type Consumer struct {
	topic  *Topic
	name   string
	chunks chan chunk
	stop   context.CancelFunc
	left   chan struct{}
	// expired counts the clicks that Kafka deleted before they were read, and that this process found.
	expired atomic.Int64

	mu sync.Mutex
	// expiredEver is the same count for all collectors and all their runs.
	expiredEver int64
	// memberAt is when the consumer was last seen to be in its group.
	memberAt time.Time

	// These hold the batch: its records, and the offsets to commit for them. It takes no more once Fetch has returned it.
	records  [][]byte
	bytes    int
	offsets  map[*membership]map[int]int64
	complete bool
	fetched  time.Time
	// unsaved holds the offsets of stored clicks that Positions has yet to be told of.
	unsaved map[int]int64
}

// Consume joins a group as soon as the cluster answers. A group that is new starts at the oldest click in the topic.
func (t *Topic) Consume(group string) *Consumer {
	ctx, stop := context.WithCancel(context.Background())
	c := &Consumer{
		topic: t, name: group, chunks: make(chan chunk), stop: stop, left: make(chan struct{}),
		offsets: map[*membership]map[int]int64{}, unsaved: map[int]int64{},
	}
	go func() {
		defer close(c.left)
		_ = retry.Until(ctx, t.log, t.server, func() error { return c.takePart(ctx) }) // It fails only when ctx ends.
	}()
	return c
}

// Fetch waits for a batch, and returns the same one until it is committed. When ctx ends, the rest stay in Kafka.
func (c *Consumer) Fetch(ctx context.Context) ([][]byte, error) {
	for !c.complete {
		if err := c.gather(ctx); err != nil {
			return nil, err
		}
		if len(c.records) > 0 {
			c.complete, c.fetched = true, time.Now()
		} else if err := c.Commit(ctx); err != nil { // The chunks held no click, but their offsets must still be saved.
			return nil, err
		}
	}
	return c.records, nil
}

// gather waits for one chunk, and adds more until the batch is full, or is due and no reader has one ready.
func (c *Consumer) gather(ctx context.Context) error {
	var due <-chan time.Time
	for len(c.records) < batchClicks && c.bytes < cmp.Or(c.topic.config.BatchBytes, batchBytes) && ctx.Err() == nil {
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
func (c *Consumer) Commit(ctx context.Context) (err error) {
	for _, offsets := range c.offsets {
		for partition, offset := range offsets {
			c.unsaved[partition] = max(c.unsaved[partition], offset)
		}
	}
	// A link store that takes no writes must not stop collecting. The next commit tries again, and so does a rebalance.
	if c.topic.advance(ctx, c.unsaved) == nil {
		clear(c.unsaved)
	}
	for m, offsets := range c.offsets {
		if m.ctx.Err() != nil {
			continue // A rebalance has already handed these partitions out again, at their committed offsets.
		}
		if err = m.CommitOffsets(map[string]map[int]int64{c.topic.config.Topic: offsets}); err != nil {
			// Rejoin, so that the batch is read and committed again. Otherwise a quiet topic would show a lag for ever.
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
