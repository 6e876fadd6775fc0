//go:build cluster

package cluster_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func awaitReadiness(t *testing.T, p *harness.Process, want string) {
	t.Helper()
	harness.Eventually(t, patience, p.Args[0]+"'s readiness", want+"\n", func() string { return string(adminGet(t, p, "/readyz").Body) })
	adminGet(t, p, "/healthz").Expect(t, http.StatusOK)

	if output, ok := harness.Finish(t, p.Env, "health"); ok != (want == "ready") || !strings.Contains(output, want) {
		t.Fatalf("hoptrail health printed %q, and succeeded: %v; want %q", output, ok, want)
	}
}

func TestAProcessWaitsForEachServerAndSaysWhich(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	mysql, clickHouse, broker := interpose(t, &s.MySQL), interpose(t, &s.ClickHouse), interpose(t, &s.Kafka)
	interpose(t, &s.Redis)
	redirector, collector, api := s.Prepare(t, "redirector"), s.Prepare(t, "collector"), s.Prepare(t, "api")
	for _, p := range []*harness.Process{redirector, collector, api} {
		harness.Must(t, p.Launch())
		awaitOutput(t, p, "waiting for MySQL at "+mysql.Listen)
		awaitReadiness(t, p, "waiting for the link store")
	}
	harness.Must(t, collector.Stop())
	harness.Must(t, collector.Launch())

	harness.Must(t, mysql.Start())
	awaitReadiness(t, redirector, "ready")
	awaitOutput(t, redirector, "waiting for Kafka at "+broker.Listen)
	awaitOutput(t, api, "waiting for ClickHouse")
	awaitReadiness(t, api, "waiting for the click store")

	harness.Must(t, clickHouse.Start())
	awaitReadiness(t, api, "ready")
	awaitReadiness(t, collector, "waiting for Kafka")
	l := api.Create(t, harness.Object{"url": "https://example.com/"})
	redirector.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)

	harness.Must(t, broker.Start())
	awaitReadiness(t, collector, "ready")
	api.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
	for _, p := range []*harness.Process{collector, api} {
		if _, err := os.Stat(p.Data); err == nil {
			t.Errorf("%s made a data folder, with nothing to keep in it", p.Args[0])
		}
	}

	mysql.Stop()
	awaitReadiness(t, api, "waiting for the link store")
	awaitReadiness(t, redirector, "ready")
	redirector.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
	redirector.Visit(t, "/never-seen").Expect(t, http.StatusServiceUnavailable)
	for _, p := range []*harness.Process{redirector, collector, api} {
		harness.Must(t, p.Stop())
	}
}

func TestTheTopicKeepsClicksForSevenDays(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	s.Start(t, "collector")
	client, closeClient := s.KafkaClient()
	defer closeClient()
	reply, err := client.DescribeConfigs(t.Context(), &kafka.DescribeConfigsRequest{Resources: []kafka.DescribeConfigRequestResource{
		{ResourceType: kafka.ResourceTypeTopic, ResourceName: s.Name, ConfigNames: []string{"retention.ms", "segment.ms"}},
	}})
	harness.Must(t, err)
	settings := map[string]string{}
	for _, entry := range reply.Resources[0].ConfigEntries {
		settings[entry.ConfigName] = entry.ConfigValue
	}
	harness.Equal(t, "the topic's settings", settings, map[string]string{"retention.ms": "604800000", "segment.ms": "21600000"})
}

func TestServeTakesAnyMixOfServers(t *testing.T) {
	t.Parallel()
	for _, mix := range []string{"mysql", "clickhouse", "kafka", "redis", "mysql clickhouse kafka redis"} {
		t.Run(mix, func(t *testing.T) {
			s := cluster.Fresh(t)
			for name, setting := range map[string]*string{"mysql": &s.MySQL, "clickhouse": &s.ClickHouse, "kafka": &s.Kafka, "redis": &s.Redis} {
				if !strings.Contains(mix, name) {
					*setting = ""
				}
			}
			p := s.Start(t, "serve")
			l := p.Create(t, harness.Object{"url": "https://example.com/"})
			p.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
			harness.Must(t, p.Stop())
			harness.Must(t, p.Start())
			p.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
			awaitAsOf(t, p.Client)
			harness.Equal(t, "clicks", harness.Get[harness.Summary](t, p.Client, "/stats/summary").Clicks, 2)
		})
	}
}
