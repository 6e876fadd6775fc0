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
	// fetchBytes is the compressed size of a chunk. Each partition reads one ahead, so it bounds a collector's memory.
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
	// own and foreign count the messages that name this install and another. Those of another are not in records.
	own, foreign int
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

// fill reads from the chunk's end on. It leaves the chunk empty if no click comes within fetchWait.
func (c *Consumer) fill(ctx context.Context, into *chunk) error {
	t := c.topic
	if into.end < 0 { // The group has no offset for this partition.
		return c.rewind(ctx, into)
	}
	err := t.fetch(ctx, into)
	if errors.Is(err, kafka.OffsetOutOfRange) {
		return c.rewind(ctx, into)
	}
	if err != nil || into.foreign == 0 {
		return err
	}
	// If the topic has just gone to the other install, passing over its clicks would take them from its collectors.
	if err := errors.Join(t.checkOwner(ctx), t.Admit(ctx)); err != nil {
		return err
	}
	t.metForeign.Store(true)
	return nil
}

func (t *Topic) fetch(ctx context.Context, into *chunk) error {
	reply, err := t.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: t.config.Topic, Partition: into.partition, Offset: into.end, MinBytes: 1, MaxBytes: fetchBytes, MaxWait: fetchWait,
	})
	if err != nil {
		return err
	} else if reply.Error != nil {
		return reply.Error
	}
	if err := into.copy(reply.Records, t.install.ID); err != nil {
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

// copy takes the values out of the library's buffers, into blocks that many records share.
func (c *chunk) copy(from kafka.RecordReader, install string) error {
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
		if record.Offset < c.end {
			continue
		}
		c.end = record.Offset + 1
		if named := installOf(record); string(named) == install {
			c.own++
		} else if len(named) > 0 {
			c.foreign++
			continue
		}
		c.records, c.bytes = append(c.records, value), c.bytes+len(value)
	}
}
