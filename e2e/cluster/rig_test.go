//go:build cluster

package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// rig is two of each role, on servers of its own that they reach through proxies. Everything runs in Asia/Tokyo.
type rig struct {
	ledger
	// direct reaches MySQL and ClickHouse with no proxy.
	direct      *cluster.Stack
	servers     map[string]*services.Server
	proxies     map[string]*toxiproxy.Proxy
	redirectors [2]*visitedRedirector
	collectors  [2]*harness.Process
	apis        [2]*harness.Process
}

// secondShard is the name of a sharded rig's other ClickHouse. The first reaches it through a proxy too.
const secondShard = "ClickHouse's second shard"

// startRig starts the processes before their servers, so that all six race to create the topic and the databases.
func startRig(t *testing.T, sharded bool) *rig {
	tokyo := services.Options{Zone: "Asia/Tokyo", Advertise: freeAddress(t)}
	r := &rig{servers: map[string]*services.Server{
		"Kafka": privateServer(t, services.Kafka, tokyo), "ClickHouse": privateServer(t, services.ClickHouse, tokyo),
		"MySQL": privateServer(t, services.MySQL, tokyo), "Redis": privateServer(t, services.Redis, tokyo),
	}}
	r.direct = &cluster.Stack{
		Name: "hoptrail", More: []string{"TZ=Asia/Tokyo"}, Kafka: r.servers["Kafka"].Setting,
		ClickHouse: r.servers["ClickHouse"].Setting, MySQL: r.servers["MySQL"].Setting, Redis: r.servers["Redis"].Setting,
	}
	stack := *r.direct
	r.proxies = map[string]*toxiproxy.Proxy{
		"Kafka":      newProxy(t, tokyo.Advertise, r.servers["Kafka"].Address),
		"ClickHouse": interpose(t, &stack.ClickHouse), "MySQL": interpose(t, &stack.MySQL), "Redis": interpose(t, &stack.Redis),
	}
	if sharded {
		second := privateServer(t, services.ClickHouse, tokyo)
		r.servers[secondShard], r.proxies[secondShard] = second, newProxy(t, freeAddress(t), second.Address)
		shards := services.Shards{{r.servers["ClickHouse"].Address}, {r.proxies[secondShard].Listen}}
		defineCluster(t, shards, r.servers["ClickHouse"], second)
		stack.More = append(stack.More, "HOPTRAIL_CLICKHOUSE_CLUSTER="+clusterName)
		r.direct.ClickHouse += "?distributed_product_mode=allow"
	}
	var processes []*harness.Process
	for i := range 2 {
		r.redirectors[i] = &visitedRedirector{Process: stack.Prepare(t, "redirector")}
		r.collectors[i], r.apis[i] = stack.Prepare(t, "collector"), stack.Prepare(t, "api")
		processes = append(processes, r.redirectors[i].Process, r.collectors[i], r.apis[i])
	}
	for _, p := range processes {
		harness.Must(t, p.Launch())
	}
	var starts errgroup.Group
	for name, server := range r.servers {
		harness.Must(t, r.proxies[name].Start())
		starts.Go(server.Start)
	}
	harness.Must(t, starts.Wait())
	for _, p := range processes {
		harness.Must(t, p.Ready())
	}
	for i := range 6 {
		r.links = append(r.links, r.apis[i%2].Create(t, harness.Object{"url": fmt.Sprint("https://example.com/", i)}))
	}
	return r
}

// poison adds a toxic to the "upstream" or "downstream" of a server's proxy, and returns its cure.
func (r *rig) poison(t *testing.T, server, stream, kind, attribute string, value int) (cure func()) {
	toxics := r.proxies[server].Toxics
	toxic, err := toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": %q, "stream": %q, "attributes": {%q: %d}}`, kind, stream, attribute, value)))
	harness.Must(t, err)
	return func() { harness.Must(t, toxics.RemoveToxic(t.Context(), toxic.Name)) }
}

// collected returns how many clicks the collectors have inserted since they started.
func (r *rig) collected(t *testing.T) float64 {
	return metric(t, r.collectors[0], "hoptrail_collector_stored_total") + metric(t, r.collectors[1], "hoptrail_collector_stored_total")
}

// committed returns how many messages the group has acknowledged.
func (r *rig) committed(t *testing.T) (messages int64) {
	client, closeClient := r.direct.KafkaClient()
	defer closeClient()
	reply, err := client.OffsetFetch(t.Context(), &kafka.OffsetFetchRequest{GroupID: "hoptrail-collectors"})
	harness.Must(t, err)
	for _, partition := range reply.Topics["hoptrail"] {
		messages += partition.CommittedOffset
	}
	if messages == 0 {
		t.Fatalf("the group has no offsets: %+v", reply)
	}
	return messages
}

// count returns the number that a query finds in ClickHouse.
func (r *rig) count(t *testing.T, query string) (n int64) {
	db, err := r.direct.OpenClickHouse()
	harness.Must(t, err)
	defer db.Close()
	harness.Must(t, db.QueryRow("SELECT toInt64(count()) FROM ("+query+")").Scan(&n))
	return n
}
