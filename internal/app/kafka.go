package app

import (
	"cmp"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/ingest/kafka"
)

// KafkaSettings name the topic that carries clicks. Without brokers there is none.
type KafkaSettings struct {
	Kafka           []string
	KafkaTopic      string
	KafkaPartitions int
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
		Brokers: s.Kafka, Topic: s.KafkaTopic, Partitions: s.KafkaPartitions,
		TLS: s.KafkaTLS, Mechanism: s.KafkaSASL, User: s.KafkaUser, Password: s.KafkaPassword,
	}, n.log)
	if err != nil {
		return nil, fmt.Errorf("--kafka: %w", err)
	}
	n.onStop(topic.Close)
	return topic, nil
}
