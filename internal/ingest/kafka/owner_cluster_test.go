//go:build cluster

package kafka

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
)

// sameTopic returns another process's view of a topic.
func sameTopic(t *testing.T, first *Topic, install string, adopt bool) *Topic {
	topic, err := Open(first.config, first.log)
	must(t, err)
	t.Cleanup(func() { topic.Close() })
	topic.Bind(Install{ID: install, Adopt: adopt, Positions: first.install.Positions})
	return topic
}

func TestATopicIsForeignWhileEmptyAndAfterKafkaHasForgottenItsOwner(t *testing.T) {
	ctx, topic := freshTopic(t, 3)
	expect := func(when string) {
		t.Helper()
		if err := sameTopic(t, topic, "second", false).Await(ctx); !errors.Is(err, ErrForeign) {
			t.Fatalf("%s, another install got %v", when, err)
		}
		must(t, sameTopic(t, topic, "first", false).Await(ctx))
	}
	expect("while it is empty")
	must(t, topic.send(ctx, clicks(5)))
	group := fmt.Sprintf(ownerGroup, topic.config.Topic)
	reply, err := topic.client.DeleteGroups(ctx, &kafka.DeleteGroupsRequest{GroupIDs: []string{group}})
	must(t, err)
	must(t, reply.Errors[group])
	expect("with no owner's note")
}

func TestACollectorThatLosesItsTopicLeavesTheNewOwnersClicksAlone(t *testing.T) {
	ctx, topic := freshTopic(t, 1)
	loser := consume(t, topic)
	go loser.Fetch(ctx) //nolint:errcheck // It would commit whatever its readers passed over.
	for ; loser.inGroup() != nil; time.Sleep(10 * time.Millisecond) {
		must(t, ctx.Err())
	}
	adopter := sameTopic(t, topic, "second", true)
	must(t, adopter.send(ctx, clicks(5)))
	if batch, err := consume(t, adopter).Fetch(ctx); len(batch) != 5 {
		t.Fatalf("the new owner fetched %d clicks, %v", len(batch), err)
	}
	if err := topic.Admit(ctx); !errors.Is(err, ErrForeign) {
		t.Errorf("the old owner got %v", err)
	}
}

func TestACollectorOutsideItsGroupIsNotReady(t *testing.T) {
	ctx, topic := freshTopic(t, 1)
	outside := &Consumer{topic: topic, name: topic.config.Topic}
	progress := NewProgress(outside, func(context.Context) (time.Time, error) { return time.Now(), nil })
	progress.failure = progress.sample(ctx)
	must(t, progress.failure)
	if progress.Ping(ctx) == nil {
		t.Error("it is ready because Kafka answers")
	}
}
