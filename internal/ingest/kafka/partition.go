package kafka

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// fetchBytes is compressed. Each partition reads one such chunk ahead, so it bounds a collector's memory.
	fetchBytes = 512 << 10
	fetchWait  = 5 * time.Second
	blockBytes = 64 << 10
)

// chunk is a run of records of one partition.
type chunk struct {
	member    *membership
	partition int
	records   [][]byte
	bytes     int
	// end is the offset after the last record.
	end int64
}

// read passes a partition's records on, in order, until the membership ends.
func (c *Consumer) read(m *membership, partition int, offset int64) {
	for m.ctx.Err() == nil {
		var next chunk
		err := retry.Until(m.ctx, c.topic.log, c.topic.server, func() error {
			next = chunk{member: m, partition: partition, end: offset}
			return c.fill(m.ctx, &next)
		})
		if err != nil || next.end == offset {
			continue
		}
		select {
		case c.chunks <- next:
			offset = next.end
		case <-m.ctx.Done():
		}
	}
}

// fill reads from the chunk's end on, or waits a while in vain.
func (c *Consumer) fill(ctx context.Context, into *chunk) error {
	if into.end < 0 {
		return c.rewind(ctx, into)
	}
	reply, err := c.topic.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: c.topic.config.Topic, Partition: into.partition, Offset: into.end, MinBytes: 1, MaxBytes: fetchBytes, MaxWait: fetchWait,
	})
	switch {
	case err != nil:
		return err
	case errors.Is(reply.Error, kafka.OffsetOutOfRange):
		return c.rewind(ctx, into)
	case reply.Error != nil:
		return reply.Error
	}
	if err := into.copy(reply.Records); err != nil {
		return err
	}
	// The library hides the markers of another producer's transactions, but they take up offsets.
	if stream, ok := reply.Records.(*protocol.RecordStream); ok {
		if marker, ok := stream.Records[len(stream.Records)-1].(*protocol.ControlBatch); ok {
			into.end = max(into.end, marker.BaseOffset+1)
		}
	}
	return nil
}

// rewind moves to the oldest record. That is right too for an offset past the end, as after the topic was made anew.
func (c *Consumer) rewind(ctx context.Context, into *chunk) error {
	starts, err := c.topic.offsets(ctx, kafka.FirstOffset, into.partition)
	if err != nil {
		return err
	}
	start := starts[into.partition]
	if into.end >= 0 && into.end < start {
		c.expired.Add(start - into.end)
		c.topic.log.Error("Kafka deleted clicks before a collector had read them", "partition", into.partition, "clicks", start-into.end)
	}
	into.end = start
	return nil
}

// copy takes the values out of the library's buffers, into blocks that many records share.
func (c *chunk) copy(from kafka.RecordReader) error {
	var block []byte
	for {
		record, err := from.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var value []byte
		if record.Value != nil {
			size := record.Value.Len()
			if size > len(block) {
				block = make([]byte, max(size, min(blockBytes, c.bytes)))
			}
			value, block = slices.Clip(block[:size]), block[size:]
			_, err = io.ReadFull(record.Value, value)
			if err = errors.Join(err, record.Value.Close()); err != nil {
				return err
			}
		}
		// A compressed batch comes whole, even when the offset points into it.
		if record.Offset >= c.end {
			c.records, c.bytes, c.end = append(c.records, value), c.bytes+len(value), record.Offset+1
		}
	}
}
