package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/ingest/kafka"
)

// ownerPatience is how long a start waits to hear whose the topic is.
const ownerPatience = 3 * time.Second

// KafkaSettings name the topic that carries clicks. Without brokers there is none.
type KafkaSettings struct {
	Kafka           []string
	KafkaTopic      string
	KafkaPartitions int
	KafkaReplicas   int
	KafkaGroup      string
	KafkaTLS        bool
	KafkaUser       string
	KafkaPassword   string
	KafkaSASL       string
}

func (s KafkaSettings) group() string { return cmp.Or(s.KafkaGroup, s.KafkaTopic+"-collectors") }

func (n *node) openTopic() (*kafka.Topic, error) {
	s := n.settings.Kafka
	topic, err := kafka.Open(kafka.Config{
		Brokers: s.Kafka, Topic: s.KafkaTopic, Partitions: s.KafkaPartitions, Replicas: s.KafkaReplicas, BatchBytes: int(n.memory.batch),
		TLS: s.KafkaTLS, Mechanism: s.KafkaSASL, User: s.KafkaUser, Password: s.KafkaPassword,
	}, n.log)
	if err != nil {
		return nil, fmt.Errorf("--kafka: %w", err)
	}
	n.onStop(topic.Close)
	return topic, nil
}

// ownTopic refuses a topic that is another install's. If Kafka is away the start goes on, and no click passes through
// the topic until it has turned out to be this install's.
func (n *node) ownTopic(ctx context.Context, topic *kafka.Topic) error {
	install, err := n.store.InstallID(ctx)
	if err != nil {
		return err
	}
	replaced, err := n.store.ReplacedInstalls(ctx)
	if err != nil {
		return err
	}
	topic.Bind(kafka.Install{ID: install, Replaced: replaced, Adopt: n.adopts("topic"), Positions: n.store})
	asking, cancel := context.WithTimeout(ctx, ownerPatience)
	defer cancel()
	if err := topic.Admit(asking); errors.Is(err, kafka.ErrForeign) {
		return err
	}
	n.start("topic checks", topic.Watch)
	return nil
}
