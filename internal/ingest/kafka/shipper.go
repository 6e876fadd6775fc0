package kafka

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"time"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// requestBytes keeps a request under the 1 MB that a broker takes, even with one more record of the largest
	// size and nothing that compresses.
	requestBytes     = 640 << 10
	recordOverhead   = 16
	requestsInFlight = 4
)

// Spool holds encoded clicks until they are committed.
type Spool interface {
	// Fetch waits for a batch. Once ctx has ended it returns what is left, and then ctx's error.
	Fetch(ctx context.Context) ([][]byte, error)
	Commit(ctx context.Context) error
}

// Ship moves clicks from the spool to the topic until ctx ends, and then for at most drainTime. It waits out every
// failure with one batch in memory, while the rest pile up in the spool.
func (t *Topic) Ship(ctx context.Context, spool Spool, drainTime time.Duration) error {
	working, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drainTime, giveUp) })()

	// A wrong address or password shows in the log now, and not only at the first click. It must not stop redirects.
	if err := t.Await(ctx); err != nil && ctx.Err() == nil {
		t.log.Error("clicks will wait in the spool", "error", err)
	}
	for {
		records, err := spool.Fetch(ctx)
		if err != nil {
			return err
		}
		if t.send(working, records) != nil {
			t.log.Warn("stopped before all clicks were in Kafka; the rest stay in the spool for the next start")
			return nil
		}
		if err := spool.Commit(working); err != nil {
			return err
		}
	}
}

// send returns once every in-sync replica has the records. It fails only when ctx ends.
func (t *Topic) send(ctx context.Context, records [][]byte) error {
	var requests errgroup.Group
	requests.SetLimit(requestsInFlight)
	for len(records) > 0 && ctx.Err() == nil {
		count := 0
		for size := 0; count < len(records) && size < requestBytes; count++ {
			size += len(records[count]) + recordOverhead
		}
		some := records[:count]
		records = records[count:]
		requests.Go(func() error { return retry.Until(ctx, t.log, t.server, func() error { return t.produce(ctx, some) }) })
	}
	if err := requests.Wait(); err != nil || len(records) == 0 {
		return err
	}
	return ctx.Err()
}

// produce picks a partition at random. Clicks need no order, so a busy link spreads over all collectors, and a retry
// gets round a partition that has no leader.
func (t *Topic) produce(ctx context.Context, records [][]byte) error {
	partitions, err := t.partitions(ctx)
	if err != nil {
		return err
	}
	reply, err := t.client.Produce(ctx, &kafka.ProduceRequest{
		Topic: t.config.Topic, Partition: partitions[rand.IntN(len(partitions))].ID,
		RequiredAcks: kafka.RequireAll, Compression: kafka.Snappy, Records: &messages{rest: records},
	})
	if err != nil {
		return err
	}
	return reply.Error
}

// messages presents records to the library with no allocation for each.
type messages struct {
	rest    [][]byte
	value   value
	current kafka.Record
}

func (m *messages) ReadRecord() (*kafka.Record, error) {
	if len(m.rest) == 0 {
		return nil, io.EOF
	}
	m.value.Reset(m.rest[0])
	m.rest, m.current.Value = m.rest[1:], &m.value
	return &m.current, nil
}

type value struct{ bytes.Reader }

func (*value) Close() error { return nil }
