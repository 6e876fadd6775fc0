package kafka

import (
	"context"
	"maps"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
)

// storeTimeout keeps a link store that is down from holding up clicks.
const storeTimeout = 3 * time.Second

// Positions remembers how far each partition has been collected. Kafka forgets a stopped group's offsets at about the time
// that it deletes the group's unread clicks, so only a record outside Kafka can say how many were lost.
type Positions interface {
	// AdvanceTopic notes that the clicks below each offset are stored. It never moves a position back.
	AdvanceTopic(ctx context.Context, topic string, offsets map[int]int64) error
	// ExpireTopic counts the clicks between a partition's position and its start as lost, once, and returns how many.
	ExpireTopic(ctx context.Context, topic string, partition int, start, end int64) (int64, error)
	ExpiredInTopic(ctx context.Context, topic string) (int64, error)
}

func (t *Topic) advance(ctx context.Context, offsets map[int]int64) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return t.install.Positions.AdvanceTopic(ctx, t.config.Topic, offsets)
}

// notePartitions gives a position to each partition that has lost nothing yet, so that a loss is counted even if no
// collector has ever run. After a failure, the next check of the owner tries again.
func (t *Topic) notePartitions(ctx context.Context, partitions []kafka.Partition) {
	if t.noted.Load() == int64(len(partitions)) {
		return
	}
	starts, err := t.offsets(ctx, kafka.FirstOffset, partitionIDs(partitions)...)
	maps.DeleteFunc(starts, func(_ int, start int64) bool { return start != 0 })
	if err == nil && t.advance(ctx, starts) == nil {
		t.noted.Store(int64(len(partitions)))
	}
}

// rewind moves to the oldest record, and counts the clicks before it that were never stored. That is right too for an
// offset past the end, as after the topic was made anew.
func (c *Consumer) rewind(ctx context.Context, into *chunk) error {
	t := c.topic
	starts, ends, err := t.bounds(ctx, into.partition)
	if err != nil {
		return err
	}
	start, end := starts[into.partition], ends[into.partition]
	// What this reader has handed on is not lost, even if it is not stored yet.
	if into.end >= 0 && into.end < start {
		if err := t.advance(ctx, map[int]int64{into.partition: into.end}); err != nil {
			return err
		}
	}
	expired, err := t.install.Positions.ExpireTopic(ctx, t.config.Topic, into.partition, start, end)
	if err != nil {
		return err
	}
	if expired > 0 {
		c.expired.Add(expired)
		t.log.Error("Kafka deleted clicks before a collector had read them", "partition", into.partition, "clicks", expired)
	}
	if err := c.refreshTally(ctx); err != nil {
		return err
	}
	into.end = start
	return nil
}

func (c *Consumer) refreshTally(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	expired, err := c.topic.install.Positions.ExpiredInTopic(ctx, c.topic.config.Topic)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expiredEver = max(c.expiredEver, expired)
	return err
}

// Tally returns how many clicks Kafka has ever deleted unread, as far as this collector has heard.
func (c *Consumer) Tally() freshness.Tally {
	c.mu.Lock()
	defer c.mu.Unlock()
	return freshness.Tally{ID: "topic " + c.topic.config.Topic, Dropped: c.expiredEver}
}
