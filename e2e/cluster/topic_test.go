//go:build cluster

package cluster_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

type warning struct {
	Code       string
	Have, Want int
}

func awaitWarnings(t *testing.T, api harness.Client, want ...warning) {
	t.Helper()
	harness.Eventually(t, patience, "the pipeline's warnings", append([]warning{}, want...), func() []warning {
		return harness.Get[struct{ Warnings []warning }](t, api, "/admin/pipeline").Warnings
	})
}

func configureTopic(t *testing.T, s *cluster.Stack, name, value string) {
	t.Helper()
	client, closeClient := s.KafkaClient()
	defer closeClient()
	reply, err := client.IncrementalAlterConfigs(t.Context(), &kafka.IncrementalAlterConfigsRequest{Resources: []kafka.IncrementalAlterConfigsRequestResource{{
		ResourceType: kafka.ResourceTypeTopic, ResourceName: s.Name, Configs: []kafka.IncrementalAlterConfigsRequestConfig{{Name: name, Value: value}},
	}}})
	harness.Must(t, err)
	harness.Must(t, reply.Resources[0].Error)
}

func createTopic(t *testing.T, s *cluster.Stack, settings ...kafka.ConfigEntry) {
	t.Helper()
	client, closeClient := s.KafkaClient()
	defer closeClient()
	reply, err := client.CreateTopics(t.Context(), &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{
		{Topic: s.Name, NumPartitions: 1, ReplicationFactor: 1, ConfigEntries: settings},
	}})
	harness.Must(t, err)
	harness.Must(t, reply.Errors[s.Name])
}

func visitAndShip(t *testing.T, redirector *harness.Process, l harness.Link, visits int) {
	t.Helper()
	for range visits {
		redirector.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
	}
	await(t, "the clicks are in Kafka", func() bool { return metric(t, redirector, "hoptrail_spool_backlog_bytes") == 0 })
}

func TestATopicWithASmallMessageLimitBlocksNoSpool(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	createTopic(t, s, kafka.ConfigEntry{ConfigName: "max.message.bytes", ConfigValue: "4000"})
	api, collector := s.Prepare(t, "api"), s.Prepare(t, "collector")
	away := *s
	broker := interpose(t, &away.Kafka)
	redirector := away.Prepare(t, "redirector")
	cluster.StartTogether(t, api, collector, redirector)
	l := api.Create(t, harness.Object{"url": "https://example.com/"})
	noise := func(size int) string {
		var text strings.Builder
		for text.Len() < size {
			text.WriteString(rand.Text())
		}
		return text.String()
	}
	for i := range 501 {
		query, referrer := noise(200), ""
		if i == 250 { // No request can carry this one.
			query, referrer = noise(4000), "https://example.org/"+noise(900)
		}
		redirector.Visit(t, "/"+l.Slug+"?x="+query, "Referer", referrer).Expect(t, http.StatusFound)
	}
	harness.Must(t, broker.Start())
	api.AwaitSummary(t, "", harness.Summary{Clicks: 500, Visitors: 1})
	harness.Eventually(t, patience, "dropped", 1, func() int64 { return statusOf(t, api.Client).Dropped })
	awaitOutput(t, redirector, "max.message.bytes")
}

func TestTwoInstallsOnOneTopicNeverCountEachOthersClicks(t *testing.T) {
	t.Parallel()
	const refusal = "belongs to another install"
	first, second := cluster.Fresh(t), cluster.Fresh(t)
	second.More = []string{"HOPTRAIL_KAFKA_TOPIC=" + first.Name}
	refused := func(role string) {
		t.Helper()
		p := second.Prepare(t, role)
		if err := p.Start(); err == nil || !strings.Contains(err.Error(), refusal) || !strings.Contains(err.Error(), "--adopt topic") {
			t.Fatalf("the second install's %s: %v", role, err)
		}
	}

	// The topic and its first message are as an earlier version left them, with no identity.
	createTopic(t, first)
	publish(t, first, encodeClick(t, harness.Link{ID: "1", URL: "https://example.com/"}, time.Now(), harness.London, ""))
	owner := first.Start(t, "api")
	l := owner.Create(t, harness.Object{"url": "https://example.com/"})
	redirector, collector := first.Prepare(t, "redirector"), first.Prepare(t, "collector")
	cluster.StartTogether(t, redirector, collector)
	owner.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
	for _, role := range []string{"collector", "redirector", "serve"} {
		refused(role)
	}

	// A redirector that cannot ask at its start redirects, and keeps its clicks.
	other := second.Start(t, "api")
	otherLink := other.Create(t, harness.Object{"url": "https://example.org/"})
	away := *second
	broker := interpose(t, &away.Kafka)
	otherRedirector := away.Start(t, "redirector")
	for range 7 {
		otherRedirector.Visit(t, "/"+otherLink.Slug).Expect(t, http.StatusFound)
	}
	harness.Must(t, broker.Start())
	awaitWarnings(t, other.Client, warning{Code: "foreign_topic"})
	visitAndShip(t, redirector, l, 3)
	awaitAsOf(t, owner.Client)
	harness.Equal(t, "the first install's clicks", harness.Get[harness.Summary](t, owner.Client, "/stats/summary").Clicks, 4)

	// The first install's unread clicks lie in the topic when the second takes it over.
	harness.Must(t, collector.Stop())
	visitAndShip(t, redirector, l, 5)
	second.Start(t, "collector", "--adopt", "topic")
	awaitWarnings(t, other.Client, warning{Code: "foreign_clicks"})
	awaitAsOf(t, other.Client)
	harness.Equal(t, "the second install's clicks", harness.Get[harness.Summary](t, other.Client, "/stats/summary").Clicks, 7)
	awaitWarnings(t, owner.Client, warning{Code: "foreign_topic"})
	redirector.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
}
