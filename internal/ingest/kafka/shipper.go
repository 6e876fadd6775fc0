package kafka

import (
	"bytes"
	"context"
	"errors"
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
	requestBytes = 640 << 10
	// leastRequestBytes is as far as a topic with a lower limit brings requestBytes down.
	leastRequestBytes = 8 << 10
	// recordOverhead is what Kafka adds to a click, with the install's header.
	recordOverhead   = 56
	requestsInFlight = 4
	// ordinaryClick is a size that any usable topic takes. If one refuses it, its limit is a mistake, and clicks wait.
	ordinaryClick = 1 << 10
)

var errClickTooLarge = errors.New("the click is larger than the topic's max.message.bytes")

// Spool holds encoded clicks until they are committed.
type Spool interface {
	// Fetch waits for a batch. Once ctx has ended it returns what is left, and then ctx's error.
	Fetch(ctx context.Context) ([][]byte, error)
	Commit(ctx context.Context) error
	// Drop counts committed clicks as lost.
	Drop(clicks int, cause error)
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
		if refused := t.refused.Swap(0); refused > 0 {
			spool.Drop(int(refused), errClickTooLarge)
		}
	}
}

// send returns once every in-sync replica has the records, but for those counted in refused. It fails only when ctx ends.
func (t *Topic) send(ctx context.Context, records [][]byte) error {
	var requests errgroup.Group
	requests.SetLimit(requestsInFlight)
	for len(records) > 0 && ctx.Err() == nil {
		count := 0
		for size := 0; count < len(records) && size < int(t.requestBytes.Load()); count++ {
			size += len(records[count]) + recordOverhead
		}
		some := records[:count]
		records = records[count:]
		requests.Go(func() error { return t.deliver(ctx, some) })
	}
	if err := requests.Wait(); err != nil || len(records) == 0 {
		return err
	}
	return ctx.Err()
}

// deliver sends records in one request, or in smaller ones if the topic refuses its size. Only trying can tell, since the
// topic's limit applies after compression and may change at any time.
func (t *Topic) deliver(ctx context.Context, records [][]byte) error {
	tooLarge := false
	err := retry.Until(ctx, t.log, t.server, func() error {
		err := t.produce(ctx, records)
		if (errors.Is(err, kafka.MessageSizeTooLarge) || errors.Is(err, kafka.RecordListTooLarge)) && (len(records) > 1 || len(records[0]) > ordinaryClick) {
			tooLarge = true
			return nil
		}
		return err
	})
	if !tooLarge {
		return err
	}
	if len(records) == 1 {
		t.refused.Add(1)
		return nil
	}
	var size int64
	for _, record := range records {
		size += int64(len(record) + recordOverhead)
	}
	t.requestBytes.Store(min(t.requestBytes.Load(), max(size/2, leastRequestBytes)))
	half := len(records) / 2
	if err := t.deliver(ctx, records[:half]); err != nil {
		return err
	}
	return t.deliver(ctx, records[half:])
}

// produce picks a partition at random. Clicks need no order, so a busy link spreads over all collectors, and a retry
// gets round a partition that has no leader.
func (t *Topic) produce(ctx context.Context, records [][]byte) error {
	partitions, err := t.partitions(ctx)
	if err != nil {
		return err
	}
	if err := t.Admit(ctx); err != nil {
		return err
	}
	marked := kafka.Record{Headers: []kafka.Header{{Key: installHeader, Value: []byte(t.install.ID)}}}
	reply, err := t.client.Produce(ctx, &kafka.ProduceRequest{
		Topic: t.config.Topic, Partition: partitions[rand.IntN(len(partitions))].ID,
		RequiredAcks: kafka.RequireAll, Compression: kafka.Snappy, Records: &messages{rest: records, current: marked},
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
