// Package kafka carries clicks from the redirectors' spools to the collectors, one encoded click in each message.
package kafka

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// Kafka deletes whole segments, so a click, with its visitor's address, stays for up to the sum of these two.
	retention  = 7 * 24 * time.Hour
	segmentAge = 6 * time.Hour

	dialTimeout    = 5 * time.Second
	requestTimeout = 15 * time.Second
	clientID       = "hoptrail"
)

var topicName = regexp.MustCompile(`^[\w.-]{1,200}$`)

// Config says where the topic is.
type Config struct {
	// BatchBytes, if set, is the size at which a collector stops adding to a batch.
	BatchBytes int
	Brokers    []string
	Topic      string
	// Partitions applies only when the topic has to be created.
	Partitions int
	// Replicas is how many a new topic gets, and any topic should have. With 0, that is one for each broker that is up, to at most 3.
	Replicas int
	TLS      bool
	// Mechanism is "plain", "scram-sha-256" or "scram-sha-512". It applies only with a User.
	Mechanism, User, Password string
}

// Topic is the click topic.
type Topic struct {
	config    Config
	transport *kafka.Transport
	client    *kafka.Client
	// server names the cluster in logs.
	server string
	log    *slog.Logger

	install Install
	// ownership and weak are the latest findings about the topic, or nil before the first.
	ownership atomic.Pointer[ownership]
	weak      atomic.Pointer[[]freshness.Warning]
	// metForeign is true once a collector has passed over another install's click.
	metForeign atomic.Bool
	// noted is how many partitions Positions has been told of.
	noted atomic.Int64
	// requestBytes is the size at which a request is sent, and refused counts the batch's clicks that fit in none.
	requestBytes, refused atomic.Int64
}

// Open checks the configuration. It connects to nothing yet.
func Open(config Config, log *slog.Logger) (*Topic, error) {
	var brokers []string
	for _, broker := range config.Brokers {
		broker = strings.TrimSpace(broker)
		// The address is not quoted, in case a password was put into it.
		if _, _, err := net.SplitHostPort(broker); err != nil || strings.ContainsAny(broker, "/@") {
			return nil, errors.New("write Kafka's brokers as host:9092,host2:9092, with no scheme or password")
		}
		brokers = append(brokers, broker)
	}
	config.Brokers = brokers
	if !topicName.MatchString(config.Topic) {
		return nil, fmt.Errorf("the topic name %q may have only 1 to 200 letters, digits, dots, hyphens and underscores", config.Topic)
	}
	if config.Partitions < 1 || config.Partitions > 1000 {
		return nil, fmt.Errorf("a topic has 1 to 1000 partitions, not %d", config.Partitions)
	}
	if config.Replicas < 0 || config.Replicas > 100 {
		return nil, fmt.Errorf("a topic has 1 to 100 replicas, not %d", config.Replicas)
	}
	mechanism, err := config.sasl()
	if err != nil {
		return nil, err
	}
	transport := &kafka.Transport{
		ClientID: clientID, SASL: mechanism, DialTimeout: dialTimeout,
		MetadataTopics: []string{config.Topic}, MetadataTTL: 3 * time.Second,
	}
	if config.TLS {
		transport.TLS = &tls.Config{}
	}
	t := &Topic{
		config: config, transport: transport, log: log, server: "Kafka at " + strings.Join(brokers, ","),
		client: &kafka.Client{Addr: kafka.TCP(brokers...), Transport: transport, Timeout: requestTimeout},
	}
	t.requestBytes.Store(requestBytes)
	return t, nil
}

func (c Config) sasl() (mechanism sasl.Mechanism, err error) {
	switch {
	case (c.User == "") != (c.Password == ""):
		return nil, errors.New("signing in to Kafka takes both a user and a password")
	case c.User == "":
	case c.Mechanism == "plain":
		mechanism = plain.Mechanism{Username: c.User, Password: c.Password}
	case c.Mechanism == "scram-sha-256":
		mechanism, err = scram.Mechanism(scram.SHA256, c.User, c.Password)
	case c.Mechanism == "scram-sha-512":
		mechanism, err = scram.Mechanism(scram.SHA512, c.User, c.Password)
	default:
		return nil, fmt.Errorf("%q is not a SASL mechanism that Hoptrail speaks", c.Mechanism)
	}
	if err != nil {
		// The library's error quotes the password.
		return nil, errors.New("the Kafka user or password has a character that SCRAM forbids")
	}
	return mechanism, nil
}

// Close closes the connections.
func (t *Topic) Close() error {
	t.transport.CloseIdleConnections()
	return nil
}

// Await waits until the topic is there, creating it if need be. It gives up when the cluster refuses this client,
// or the topic is another install's.
func (t *Topic) Await(ctx context.Context) error {
	err := retry.Until(ctx, t.log, t.server, func() error {
		err := t.Admit(ctx)
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		if untrusted || errors.Is(err, kafka.SASLAuthenticationFailed) || errors.Is(err, kafka.UnsupportedSASLMechanism) ||
			errors.Is(err, kafka.TopicAuthorizationFailed) || errors.Is(err, ErrForeign) {
			return retry.Permanent(err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", t.server, err)
	}
	return nil
}

// Ping returns an error unless the brokers answer and have the topic. It creates nothing.
func (t *Topic) Ping(ctx context.Context) error {
	cluster, err := t.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{t.config.Topic}})
	if err != nil {
		return err
	}
	return cluster.Topics[0].Error
}

// partitions returns the topic's partitions from the transport's cache, and creates a topic that is missing.
func (t *Topic) partitions(ctx context.Context) ([]kafka.Partition, error) {
	for created := false; ; created = true {
		cluster, err := t.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{t.config.Topic}})
		if err != nil {
			return nil, err
		}
		topic := cluster.Topics[0]
		switch {
		case errors.Is(topic.Error, kafka.UnknownTopicOrPartition) && !created:
			if err := t.create(ctx, cmp.Or(t.config.Replicas, min(safeReplicas, len(cluster.Brokers)))); err != nil {
				return nil, fmt.Errorf("create the topic %s: %w", t.config.Topic, err)
			}
		case topic.Error != nil:
			return nil, fmt.Errorf("topic %s: %w", t.config.Topic, topic.Error)
		case len(topic.Partitions) == 0:
			return nil, fmt.Errorf("topic %s has no partitions yet", t.config.Topic)
		default:
			return topic.Partitions, nil
		}
	}
}

func (t *Topic) create(ctx context.Context, replicas int) error {
	reply, err := t.client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{{
		Topic: t.config.Topic, NumPartitions: t.config.Partitions, ReplicationFactor: replicas,
		ConfigEntries: []kafka.ConfigEntry{
			{ConfigName: "cleanup.policy", ConfigValue: "delete"},
			{ConfigName: "retention.ms", ConfigValue: strconv.FormatInt(retention.Milliseconds(), 10)},
			{ConfigName: "segment.ms", ConfigValue: strconv.FormatInt(segmentAge.Milliseconds(), 10)},
			{ConfigName: "min.insync.replicas", ConfigValue: strconv.Itoa(max(1, replicas-1))},
		},
	}}})
	if err != nil {
		return err
	}
	if err := reply.Errors[t.config.Topic]; !errors.Is(err, kafka.TopicAlreadyExists) {
		return err
	}
	return nil
}

func partitionIDs(partitions []kafka.Partition) (ids []int) {
	for _, partition := range partitions {
		ids = append(ids, partition.ID)
	}
	return ids
}

// bounds returns the first offset of some partitions, and the offset after their last.
func (t *Topic) bounds(ctx context.Context, partitions ...int) (starts, ends map[int]int64, err error) {
	if starts, err = t.offsets(ctx, kafka.FirstOffset, partitions...); err != nil {
		return nil, nil, err
	}
	ends, err = t.offsets(ctx, kafka.LastOffset, partitions...)
	return starts, ends, err
}

// offsets asks for the start or the end of some partitions, by kafka.FirstOffset or kafka.LastOffset.
func (t *Topic) offsets(ctx context.Context, which int64, partitions ...int) (map[int]int64, error) {
	var asked []kafka.OffsetRequest
	for _, partition := range partitions {
		asked = append(asked, kafka.OffsetRequest{Partition: partition, Timestamp: which})
	}
	reply, err := t.client.ListOffsets(ctx, &kafka.ListOffsetsRequest{Topics: map[string][]kafka.OffsetRequest{t.config.Topic: asked}})
	if err != nil {
		return nil, err
	}
	offsets := map[int]int64{}
	for _, p := range reply.Topics[t.config.Topic] {
		if p.Error != nil {
			return nil, fmt.Errorf("partition %d: %w", p.Partition, p.Error)
		}
		// The one that was not asked for is -1.
		offsets[p.Partition] = max(p.FirstOffset, p.LastOffset)
	}
	return offsets, nil
}
