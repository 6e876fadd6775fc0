package main

import (
	"cmp"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/ingest/kafka"
)

type kafkaFlags struct {
	Kafka           []string `placeholder:"HOST:PORT" help:"Kafka brokers that carry clicks from the spool to the collectors, with commas between them."`
	KafkaTopic      string   `default:"hoptrail-clicks" help:"Topic of the clicks. If it is missing, it is created and keeps them for 7 days."`
	KafkaPartitions int      `default:"6" help:"Partitions of a topic that is created, which is the most collectors that can share it."`
	KafkaGroup      string   `help:"Consumer group of the collectors. A new group reads the topic from its start. The topic's name and -collectors if not set."`
	KafkaTLS        bool     `name:"kafka-tls" help:"Connect to Kafka with TLS."`
	KafkaUser       string   `help:"User to sign in to Kafka with, by SASL."`
	KafkaPassword   string   `help:"Password of --kafka-user."`
	KafkaSASL       string   `name:"kafka-sasl" default:"plain" enum:"plain,scram-sha-256,scram-sha-512" help:"SASL mechanism: plain, scram-sha-256 or scram-sha-512."`
}

func (f kafkaFlags) group() string { return cmp.Or(f.KafkaGroup, f.KafkaTopic+"-collectors") }

func (n *node) openTopic(flags kafkaFlags) (*kafka.Topic, error) {
	topic, err := kafka.Open(kafka.Config{
		Brokers: flags.Kafka, Topic: flags.KafkaTopic, Partitions: flags.KafkaPartitions,
		TLS: flags.KafkaTLS, Mechanism: flags.KafkaSASL, User: flags.KafkaUser, Password: flags.KafkaPassword,
	}, n.log)
	if err != nil {
		return nil, fmt.Errorf("--kafka: %w", err)
	}
	n.onStop(topic.Close)
	return topic, nil
}
