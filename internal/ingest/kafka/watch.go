package kafka

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	watchEvery = 5 * time.Second
	// safeReplicas lets one broker fail while every new click still reaches two.
	safeReplicas = 3
)

// Watch checks the topic's owner and strength until ctx ends, and logs each warning when it is new.
func (t *Topic) Watch(ctx context.Context) error {
	var logged []freshness.Warning
	for {
		// While Kafka is away the last findings stand, and the stages log that they wait for it.
		if found, err := t.weaknesses(ctx); err == nil {
			t.weak.Store(&found)
		}
		_ = t.checkOwner(ctx)
		warnings := t.Warnings()
		for _, w := range warnings {
			if !slices.Contains(logged, w) {
				t.log.Warn(w.Message)
			}
		}
		logged = warnings
		if !retry.Sleep(ctx, watchEvery) {
			return nil
		}
	}
}

// Warnings returns what an admin should put right about the topic.
func (t *Topic) Warnings() (warnings []freshness.Warning) {
	if weak := t.weak.Load(); weak != nil {
		warnings = slices.Clone(*weak)
	}
	if state := t.ownership.Load(); state != nil && state.refusal != nil {
		warnings = append(warnings, freshness.Warning{Code: "foreign_topic", Message: "No clicks pass through the Kafka topic " + state.refusal.Error() + "."})
	}
	if t.metForeign.Load() {
		warnings = append(warnings, freshness.Warning{Code: "foreign_clicks", Message: fmt.Sprintf(
			"The Kafka topic %s holds clicks of another install, which are not counted. Give each install its own --kafka-topic.", t.config.Topic)})
	}
	return warnings
}

// weaknesses compares the topic with what the brokers that are up would allow.
func (t *Topic) weaknesses(ctx context.Context) ([]freshness.Warning, error) {
	partitions, err := t.partitions(ctx)
	if err != nil {
		return nil, err
	}
	name := t.config.Topic
	cluster, err := t.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{name}})
	if err != nil {
		return nil, err
	}
	replicas := len(partitions[0].Replicas)
	for _, p := range partitions {
		replicas = min(replicas, len(p.Replicas))
	}
	if want := max(t.config.Replicas, min(safeReplicas, len(cluster.Brokers))); replicas < want {
		return []freshness.Warning{{Code: "few_replicas", Have: replicas, Want: want, Message: fmt.Sprintf(
			"The Kafka topic %s has %d of the %d replicas that it should have, so a broker's failure can lose clicks. Add replicas with kafka-reassign-partitions.",
			name, replicas, want)}}, nil
	}
	if replicas < safeReplicas {
		return nil, nil
	}
	reply, err := t.client.DescribeConfigs(ctx, &kafka.DescribeConfigsRequest{Resources: []kafka.DescribeConfigRequestResource{
		{ResourceType: kafka.ResourceTypeTopic, ResourceName: name, ConfigNames: []string{"min.insync.replicas"}},
	}})
	if err != nil {
		return nil, err
	}
	// A Kafka user who may not read the topic's settings gets no entry.
	for _, resource := range reply.Resources {
		for _, entry := range resource.ConfigEntries {
			if inSync, err := strconv.Atoi(entry.ConfigValue); err == nil && inSync < safeReplicas-1 {
				return []freshness.Warning{{Code: "few_in_sync", Have: inSync, Want: safeReplicas - 1, Message: fmt.Sprintf(
					"The Kafka topic %s accepts a click that only one broker has, so that broker's failure can lose it. Set its min.insync.replicas to %d.",
					name, safeReplicas-1)}}, nil
			}
		}
	}
	return nil, nil
}
