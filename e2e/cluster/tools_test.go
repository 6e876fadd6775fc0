//go:build cluster

package cluster_test

import (
	"math/rand/v2"
	"net/http"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// patience bounds every wait. It is generous, because the machine may be busy.
const patience = 2 * time.Minute

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	harness.Eventually(t, patience, what, true, holds)
}

func awaitOutput(t *testing.T, p *harness.Process, text string) {
	t.Helper()
	await(t, p.Args[0]+" prints "+text, func() bool { return strings.Contains(p.Output(), text) })
}

// adminGet asks the admin listener. The status is 0 while nothing listens.
func adminGet(t *testing.T, p *harness.Process, path string) harness.Reply {
	reply, _ := p.Do(t.Context(), http.MethodGet, p.AdminURL+path, nil)
	return reply
}

func metric(t *testing.T, p *harness.Process, name string) float64 {
	t.Helper()
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\S+)$`).FindSubmatch(adminGet(t, p, "/metrics").Body)
	if match == nil {
		t.Fatalf("%s has no metric %s", p.Args[0], name)
	}
	value, err := strconv.ParseFloat(string(match[1]), 64)
	harness.Must(t, err)
	return value
}

type pipelineStatus struct {
	AsOf     time.Time `json:"as_of"`
	Dropped  int64     `json:"dropped"`
	SetAside int64     `json:"set_aside"`
}

func statusOf(t *testing.T, api harness.Client) pipelineStatus {
	t.Helper()
	return harness.Get[pipelineStatus](t, api, "/stats/status")
}

// awaitAsOf waits until the statistics claim to hold every click so far. What a test counts next proves the claim.
func awaitAsOf(t *testing.T, api harness.Client) {
	t.Helper()
	now := time.Now()
	await(t, "as_of passes the present", func() bool { return statusOf(t, api).AsOf.After(now) })
}

func freeAddress(t *testing.T) string {
	address, err := harness.FreeAddress()
	harness.Must(t, err)
	return address
}

// privateServer prepares a server that the test may kill. It is not started yet.
func privateServer(t *testing.T, prepare func(string, services.Options) (*services.Server, error), options services.Options) *services.Server {
	t.Helper()
	server, err := prepare(t.TempDir(), options)
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, server.Kill()) })
	return server
}

// newProxy returns a proxy in front of a server. It is not started yet.
func newProxy(t *testing.T, listen, upstream string) *toxiproxy.Proxy {
	proxy := toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), upstream, listen, upstream)
	t.Cleanup(proxy.Stop)
	return proxy
}

// interpose points a setting at a new proxy in front of its server. The proxy is not started yet.
func interpose(t *testing.T, setting *string) *toxiproxy.Proxy {
	upstream := regexp.MustCompile(`([\w.-]+:\d+)(?:[/?,][^@]*)?$`).FindStringSubmatch(*setting)[1]
	proxy := newProxy(t, freeAddress(t), upstream)
	*setting = strings.Replace(*setting, upstream, proxy.Listen, 1)
	return proxy
}

// publish writes messages to the topic, as a redirector that was cut off for days would, or a stranger.
func publish(t *testing.T, s *cluster.Stack, values ...[]byte) {
	t.Helper()
	client, closeClient := s.KafkaClient()
	defer closeClient()
	records := make([]kafka.Record, len(values))
	for i, value := range values {
		records[i].Value = kafka.NewBytes(value)
	}
	reply, err := client.Produce(t.Context(), &kafka.ProduceRequest{Topic: s.Name, RequiredAcks: kafka.RequireAll, Records: kafka.NewRecordReader(records...)})
	harness.Must(t, err)
	harness.Must(t, reply.Error)
}

// encodeClick returns a person's click on a link of the first workspace and domain.
func encodeClick(t *testing.T, l harness.Link, at time.Time, ip, query string) []byte {
	id, err := strconv.ParseInt(l.ID, 10, 64)
	harness.Must(t, err)
	return click.Append(nil, &click.Event{
		ID: rand.Uint64(), Time: at, Workspace: 1, Domain: 1, Link: id, Destination: l.URL,
		IP: netip.MustParseAddr(ip), UserAgent: harness.Browser, Query: query,
	})
}
