//go:build cluster

package cluster_test

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// brokers is a Kafka cluster of the test's own. A broker's id is its index plus one.
type brokers []*services.Server

// stack returns a fresh stack on these brokers, with the given one first in its list.
func (b brokers) stack(t *testing.T, first int) *cluster.Stack {
	s := cluster.Fresh(t)
	var addresses []string
	for i := range b {
		addresses = append(addresses, b[(first+i)%len(b)].Address)
	}
	s.Kafka, s.More = strings.Join(addresses, ","), []string{"HOPTRAIL_KAFKA_PARTITIONS=3"}
	return s
}

// partitionsOf returns the topic's partitions, or none while Kafka does not say.
func partitionsOf(t *testing.T, s *cluster.Stack) []kafka.Partition {
	client, closeClient := s.KafkaClient()
	defer closeClient()
	reply, err := client.Metadata(t.Context(), &kafka.MetadataRequest{Topics: []string{s.Name}})
	if err != nil {
		return nil
	}
	return reply.Topics[0].Partitions
}

func awaitThreeInSync(t *testing.T, s *cluster.Stack) (partitions []kafka.Partition) {
	t.Helper()
	await(t, "every partition has three replicas in sync", func() bool {
		partitions = partitionsOf(t, s)
		return len(partitions) == 3 && !slices.ContainsFunc(partitions, func(p kafka.Partition) bool { return len(p.Isr) != 3 })
	})
	return partitions
}

// underLoad keeps visitors coming while disturb runs, and then checks that each of them is counted exactly once.
func underLoad(t *testing.T, c *cluster.Cluster, disturb func()) {
	l := &ledger{links: []harness.Link{c.Create(t, harness.Object{"url": "https://example.com/"})}}
	clicking, stop := context.WithCancel(t.Context())
	var visitors sync.WaitGroup
	defer visitors.Wait()
	defer stop()
	for range 8 {
		visitors.Go(func() { l.visit(clicking, t, &visitedRedirector{Process: c.Redirector}) })
	}
	awaitAsOf(t, c.Client)
	disturb()
	stop()
	visitors.Wait()
	awaitAsOf(t, c.Client)
	l.audit(t, c.Client)
	status := statusOf(t, c.Client)
	harness.Equal(t, "dropped and set aside", status.Dropped+status.SetAside, 0)
	t.Logf("%d visits", len(l.visits))
}

// The parts share the brokers, which take long to start, and run in turn.
func TestOnThreeBrokers(t *testing.T) {
	servers, err := services.KafkaCluster(t.TempDir(), 3)
	harness.Must(t, err)
	b := brokers(servers)
	for _, broker := range b {
		t.Cleanup(func() { harness.Must(t, broker.Kill()) })
	}
	var starts errgroup.Group
	starts.Go(b[0].Start)
	starts.Go(b[1].Start)
	harness.Must(t, starts.Wait())

	t.Run("a topic made while a broker is away is warned of until it is repaired", b.testWeakTopic)
	harness.Must(t, b[2].Start())
	t.Run("clicks that expire with their group's offsets are counted once", b.testExpiry)
	t.Run("the leader is killed under load, and every click is counted once", b.testKilledLeader)
	t.Run("a frozen broker that is first in the list keeps no collector out", b.testFrozenBroker)
}

func (b brokers) testWeakTopic(t *testing.T) {
	weak, strong := b.stack(t, 0), b.stack(t, 0)
	redirector, api := weak.Prepare(t, "redirector"), weak.Prepare(t, "api")
	cluster.StartTogether(t, redirector, api, strong.Prepare(t, "redirector", "--kafka-replicas", "3"))
	await(t, "the topic is made", func() bool { return len(partitionsOf(t, weak)) > 0 })
	replicas := len(partitionsOf(t, weak)[0].Replicas)
	harness.Equal(t, "partitions of the topic that needs three replicas", len(partitionsOf(t, strong)), 0)

	harness.Must(t, b[2].Start())
	awaitThreeInSync(t, strong)
	awaitWarnings(t, api.Client, warning{Code: "few_replicas", Have: replicas, Want: 3})
	awaitOutput(t, redirector, "of the 3 replicas that it should have")

	client, closeClient := weak.KafkaClient()
	defer closeClient()
	repair := &kafka.AlterPartitionReassignmentsRequest{Topic: weak.Name, Timeout: patience}
	for partition := range 3 {
		repair.Assignments = append(repair.Assignments, kafka.AlterPartitionReassignmentsRequestAssignment{PartitionID: partition, BrokerIDs: []int{1, 2, 3}})
	}
	reply, err := client.AlterPartitionReassignments(t.Context(), repair)
	harness.Must(t, err)
	harness.Must(t, reply.Error)
	awaitWarnings(t, api.Client, warning{Code: "few_in_sync", Have: 1, Want: 2})
	configureTopic(t, weak, "min.insync.replicas", "2")
	awaitWarnings(t, api.Client)
}

func (b brokers) testExpiry(t *testing.T) {
	s := b.stack(t, 0)
	c := &cluster.Cluster{Redirector: s.Prepare(t, "redirector"), Collector: s.Prepare(t, "collector"), API: s.Prepare(t, "api")}
	c.Client = harness.Client{LinksURL: c.Redirector.LinksURL, AdminURL: c.API.AdminURL, Key: harness.Key}
	cluster.StartTogether(t, c.Redirector, c.API)
	l := c.Create(t, harness.Object{"url": "https://example.com/"})
	client, closeClient := s.KafkaClient()
	defer closeClient()
	// Kafka deletes the clicks by its own retention. The offsets last at least a minute, so they are deleted by hand.
	expire := func(clicks int) {
		visitAndShip(t, c.Redirector, l, clicks)
		configureTopic(t, s, "retention.ms", "1")
		await(t, "Kafka has deleted the clicks", func() bool {
			var asked []kafka.OffsetRequest
			for partition := range 3 {
				asked = append(asked, kafka.FirstOffsetOf(partition), kafka.LastOffsetOf(partition))
			}
			reply, err := client.ListOffsets(t.Context(), &kafka.ListOffsetsRequest{Topics: map[string][]kafka.OffsetRequest{s.Name: asked}})
			return err == nil && !slices.ContainsFunc(reply.Topics[s.Name], func(p kafka.PartitionOffsets) bool {
				return p.Error != nil || p.FirstOffset != p.LastOffset
			})
		})
		configureTopic(t, s, "retention.ms", "3600000")
	}
	forgetOffsets := func() {
		group := s.Name + "-collectors"
		await(t, "the group is deleted", func() bool {
			reply, err := client.DeleteGroups(t.Context(), &kafka.DeleteGroupsRequest{GroupIDs: []string{group}})
			return err == nil && reply.Errors[group] == nil
		})
	}
	collect := func(when string, wantStored, wantDropped int64) {
		harness.Must(t, c.Collector.Start())
		visitAndShip(t, c.Redirector, l, 50)
		awaitAsOf(t, c.Client)
		harness.Must(t, c.Collector.Stop())
		harness.Equal(t, "clicks "+when, harness.Get[harness.Summary](t, c.Client, "/stats/summary").Clicks, wantStored)
		harness.Equal(t, "dropped "+when, statusOf(t, c.Client).Dropped, wantDropped)
	}

	expire(20)
	collect("when no collector had ever run", 50, 20)
	expire(300)
	forgetOffsets()
	collect("when the offsets expired too", 100, 320)
	forgetOffsets()
	collect("when only the offsets expired", 150, 320)
}

func (b brokers) testKilledLeader(t *testing.T) {
	s := b.stack(t, 0)
	c := s.StartAll(t)
	leader := b[awaitThreeInSync(t, s)[0].Leader.ID-1]
	underLoad(t, c, func() {
		harness.Must(t, leader.Kill())
		awaitAsOf(t, c.Client)
		harness.Must(t, leader.Start())
		awaitThreeInSync(t, s)
	})
	awaitWarnings(t, c.Client)
}

func (b brokers) testFrozenBroker(t *testing.T) {
	// All groups have one coordinator here, and it is the worst broker to lose.
	client, closeClient := b.stack(t, 0).KafkaClient()
	defer closeClient()
	var frozen int
	await(t, "the groups have a coordinator", func() bool {
		found, err := client.FindCoordinator(t.Context(), &kafka.FindCoordinatorRequest{Key: "any"})
		if err != nil || found.Error != nil {
			return false
		}
		address := net.JoinHostPort(found.Coordinator.Host, strconv.Itoa(found.Coordinator.Port))
		frozen = slices.IndexFunc(b, func(broker *services.Server) bool { return broker.Address == address })
		return true
	})
	s := b.stack(t, frozen)
	c := s.StartAll(t)
	awaitThreeInSync(t, s)
	underLoad(t, c, func() {
		harness.Must(t, b[frozen].Freeze())
		awaitAsOf(t, c.Client)
		harness.Must(t, c.Collector.Stop())
		harness.Must(t, c.Collector.Start())
		awaitAsOf(t, c.Client)
	})
}
