package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
)

// A click names its link only by a number, so it must never be counted by another install. Two marks see to that.
// Every message names its install in a header. And since Kafka has no place for a label on a topic, the owner's id is kept
// as the note of an offset, in a consumer group that never reads. Kafka deletes that note with the topic.
const (
	installHeader = "install"
	ownerGroup    = "%s-owner"
	// claimEvery renews the note, since Kafka forgets an idle group's offsets, by default after 7 days.
	claimEvery = time.Hour
)

// ErrForeign is the refusal of a topic that another install uses.
var ErrForeign = errors.New("the topic belongs to another install, or the link store that it belongs to is missing. Give each install " +
	"its own --kafka-topic, or restore a backup. To take the topic over, start one process once with --adopt topic: " +
	"the other install then loses it, and its clicks in the topic are not counted")

// Install is the Hoptrail that uses a topic.
type Install struct {
	ID string
	// Replaced are the ids of empty installs that this one was restored into. Their topic is free.
	Replaced []string
	// Adopt takes the topic from another install, once.
	Adopt     bool
	Positions Positions
}

// ownership is the result of a check of the topic's owner.
type ownership struct {
	// refusal is nil if the topic is this install's.
	refusal error
	// claimedAt is when this process last wrote the owner's note. It is zero until the topic has been its own.
	claimedAt time.Time
}

// Bind says whose topic this is meant to be. Call it once, before any other method but Close.
func (t *Topic) Bind(install Install) { t.install = install }

// Admit returns nil if the topic is this install's, and ErrForeign if it is another's. It asks Kafka only until it has
// had an answer, which Watch then keeps up to date.
func (t *Topic) Admit(ctx context.Context) error {
	if t.ownership.Load() == nil {
		if err := t.checkOwner(ctx); err != nil {
			return err
		}
	}
	return t.ownership.Load().refusal
}

// checkOwner finds out whose the topic is, and claims it if it is nobody's. It fails when Kafka does not say.
func (t *Topic) checkOwner(ctx context.Context) error {
	partitions, err := t.partitions(ctx)
	if err != nil {
		return err
	}
	var state ownership
	last := t.ownership.Load()
	if last != nil {
		state.claimedAt = last.claimedAt
	}
	owner, err := t.readOwner(ctx)
	if err != nil {
		return fmt.Errorf("read the topic's owner: %w", err)
	}
	foreign := owner != "" && owner != t.install.ID && !slices.Contains(t.install.Replaced, owner)
	if owner == "" && (last == nil || last.refusal != nil) {
		if foreign, err = t.endsInForeignClicks(ctx, partitions); err != nil {
			return err
		}
	}
	// A process that has owned the topic does not take it back, or two that were started with Adopt would take turns.
	if foreign && (!t.install.Adopt || !state.claimedAt.IsZero()) {
		state.refusal = fmt.Errorf("%s: %w", t.config.Topic, ErrForeign)
	} else if owner != t.install.ID || time.Since(state.claimedAt) >= claimEvery {
		if err := t.writeOwner(ctx); err != nil {
			return fmt.Errorf("mark the topic's owner: %w", err)
		}
		state.claimedAt = time.Now()
	}
	if state.refusal == nil {
		t.notePartitions(ctx, partitions)
	}
	t.ownership.Store(&state)
	return nil
}

// unlessForbidden lets a Kafka user work whose rights cover only what a stage needs to move clicks. The headers still keep
// installs apart.
func unlessForbidden(err error) error {
	if errors.Is(err, kafka.GroupAuthorizationFailed) || errors.Is(err, kafka.TopicAuthorizationFailed) {
		return nil
	}
	return err
}

// readOwner returns the id in the owner's note, or "" if there is none.
func (t *Topic) readOwner(ctx context.Context) (string, error) {
	name := t.config.Topic
	reply, err := t.client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: fmt.Sprintf(ownerGroup, name), Topics: map[string][]int{name: {0}}})
	if err != nil {
		return "", err
	}
	if reply.Error != nil || len(reply.Topics[name]) == 0 {
		return "", unlessForbidden(reply.Error)
	}
	note := reply.Topics[name][0]
	return note.Metadata, unlessForbidden(note.Error)
}

func (t *Topic) writeOwner(ctx context.Context) error {
	name := t.config.Topic
	// The generation -1 is that of a client outside the group. The offset -1 means none, so monitors show no lag.
	reply, err := t.client.OffsetCommit(ctx, &kafka.OffsetCommitRequest{
		GroupID: fmt.Sprintf(ownerGroup, name), GenerationID: -1, Topics: map[string][]kafka.OffsetCommit{name: {{Offset: -1, Metadata: t.install.ID}}},
	})
	if err != nil || len(reply.Topics[name]) == 0 {
		return err
	}
	return unlessForbidden(reply.Topics[name][0].Error)
}

// endsInForeignClicks judges a topic with no owner's note by the last message of each partition: it is foreign if some are
// another install's and none is this one's.
func (t *Topic) endsInForeignClicks(ctx context.Context, partitions []kafka.Partition) (bool, error) {
	starts, ends, err := t.bounds(ctx, partitionIDs(partitions)...)
	if err != nil {
		return false, err
	}
	var own, foreign int
	for partition, end := range ends {
		if end > starts[partition] {
			last := chunk{partition: partition, end: end - 1}
			if err := t.fetch(ctx, &last); err != nil {
				return false, unlessForbidden(err)
			}
			own, foreign = own+last.own, foreign+last.foreign
		}
	}
	return foreign > 0 && own == 0, nil
}

// installOf returns the id in a message's header. A message from before installs had an identity has none.
func installOf(record *kafka.Record) []byte {
	for _, header := range record.Headers {
		if header.Key == installHeader {
			return header.Value
		}
	}
	return nil
}
