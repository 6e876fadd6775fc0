package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	sampleEvery = time.Second
	// maxMarks bounds memory in a long outage. When it is reached, every second mark is dropped.
	maxMarks = 512
)

// Progress follows how far the whole group has got, so that any one collector can report for all. Offsets say nothing of
// time, so each second it notes the topic's end offsets with the time up to which the spools had shipped. Once the group
// has committed those offsets, every click from before that time is stored.
type Progress struct {
	consumer *Consumer
	shipped  func(context.Context) (time.Time, error)
	marks    []mark

	mu      sync.Mutex
	backlog freshness.Backlog
	failure error
}

// mark says that every click from before a time lies below these offsets.
type mark struct {
	before time.Time
	ends   map[int]int64
}

// NewProgress returns the progress of the consumer's group. shipped gives a time before which every click is in the topic.
func NewProgress(consumer *Consumer, shipped func(context.Context) (time.Time, error)) *Progress {
	return &Progress{consumer: consumer, shipped: shipped, failure: errors.New("the topic has not been sampled yet")}
}

// Backlog returns the latest sample. It stands still while a server is down.
func (p *Progress) Backlog() freshness.Backlog {
	p.mu.Lock()
	defer p.mu.Unlock()
	backlog := p.backlog
	backlog.Dropped = p.consumer.expired.Load()
	return backlog
}

// Ping returns why Kafka did not answer for the latest sample, or that the collector is outside its group. It fails before
// the first sample, since a new topic is listed before its partitions can be read.
func (p *Progress) Ping(context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return errors.Join(p.failure, p.consumer.inGroup())
}

// Run samples until ctx ends.
func (p *Progress) Run(ctx context.Context) error {
	for {
		err := p.sample(ctx)
		p.mu.Lock()
		p.failure = err
		p.mu.Unlock()
		if !retry.Sleep(ctx, sampleEvery) {
			return nil
		}
	}
}

func (p *Progress) sample(ctx context.Context) error {
	// The order matters: what the spools had shipped by this call lies below the ends that are read after it.
	asking, cancel := context.WithTimeout(ctx, sampleEvery)
	before, shippedErr := p.shipped(asking)
	cancel()
	ends, committed, err := p.consumer.positions(ctx)
	if err != nil {
		return err
	}
	// Without the link store there is no new mark, but the lag is still worth knowing.
	if shippedErr == nil {
		p.note(mark{before, ends})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.marks) > 0 && lag(p.marks[0].ends, committed) == 0 {
		p.backlog.Through, p.marks = p.marks[0].before, p.marks[1:]
	}
	p.backlog.Clicks, p.backlog.Passed = lag(ends, committed), lag(committed, nil)
	return nil
}

// note adds a mark. One with the same offsets as the last replaces it, so a quiet topic needs only one.
func (p *Progress) note(m mark) {
	if last := len(p.marks) - 1; last >= 0 && maps.Equal(p.marks[last].ends, m.ends) {
		p.marks = p.marks[:last]
	}
	if len(p.marks) >= maxMarks {
		keep := false
		p.marks = slices.DeleteFunc(p.marks, func(mark) bool {
			keep = !keep
			return !keep
		})
	}
	p.marks = append(p.marks, m)
}

func lag(ends, committed map[int]int64) (clicks int64) {
	for partition, end := range ends {
		clicks += max(0, end-committed[partition])
	}
	return clicks
}

// positions returns the end of every partition, and how far the group has stored it.
func (c *Consumer) positions(ctx context.Context) (ends, committed map[int]int64, err error) {
	partitions, err := c.topic.partitions(ctx)
	if err != nil {
		return nil, nil, err
	}
	ids := partitionIDs(partitions)
	if ends, err = c.topic.offsets(ctx, kafka.LastOffset, ids...); err != nil {
		return nil, nil, err
	}
	name := c.topic.config.Topic
	reply, err := c.topic.client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: c.name, Topics: map[string][]int{name: ids}})
	if err != nil {
		return nil, nil, err
	}
	committed = map[int]int64{}
	for _, p := range reply.Topics[name] {
		if p.Error != nil {
			return nil, nil, fmt.Errorf("partition %d: %w", p.Partition, p.Error)
		}
		committed[p.Partition] = max(0, p.CommittedOffset)
	}
	return ends, committed, reply.Error
}
