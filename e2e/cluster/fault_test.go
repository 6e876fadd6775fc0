//go:build cluster

package cluster_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

const (
	// outage is how long a killed server stays down before it is started.
	outage = 2 * time.Second

	unfinishedBuilds = "SELECT build FROM hoptrail.builds GROUP BY build HAVING max(valid_at) = 0"
	rolledUpDays     = `SELECT DISTINCT day FROM hoptrail.builds WHERE scope = 0 AND content = 'clicks' AND (workspace, day, valid_at) IN
		(SELECT workspace, day, 1 + sum(begun + finished - conversion_stamp) FROM hoptrail.writes GROUP BY workspace, day)`
)

func TestEveryRedirectIsCountedOnceWhateverCrashes(t *testing.T) {
	startRig(t, false).crashEverything(t)
}

func TestEveryRedirectIsCountedOnceOnTwoShardsWhateverCrashes(t *testing.T) {
	t.Parallel()
	startRig(t, true).crashEverything(t)
}

func (r *rig) crashEverything(t *testing.T) {
	step := func(name string, do func()) {
		started := time.Now()
		do()
		await(t, "the API answers", func() bool { return r.apis[0].Call(t, http.MethodGet, "/stats/status", nil).Status == http.StatusOK })
		awaitAsOf(t, r.apis[0].Client)
		t.Logf("%s: caught up after %.1f s", name, time.Since(started).Seconds())
	}

	// Past days come first, so that their rollups are there to go stale under the faults.
	past := r.late(t, 2, 3, 4, 5)
	step("crash in mid-rebuild", func() { r.crashInMidRebuild(t, past) })
	r.audit(t, r.apis[1].Client)
	await(t, "the past days are rolled up", func() bool { return r.count(t, rolledUpDays) == 4 })
	r.audit(t, r.apis[1].Client)

	clicking, stop := context.WithCancel(t.Context())
	var visitors sync.WaitGroup
	defer visitors.Wait()
	defer stop()
	for i := range 4 {
		visitors.Go(func() { r.visit(clicking, t, r.redirectors[i%2]) })
	}
	undo := r.mark(t, r.apis[0].Client, r.links[5], 5)
	step("late and repeated clicks", func() { publish(t, r.direct, append(r.late(t, 2, 6), past[:300]...)...) })
	step("kill a redirector", func() {
		for range 3 {
			r.redirectors[0].crash(t)
			time.Sleep(300 * time.Millisecond)
		}
	})
	step("kill a collector", func() {
		r.collectors[1].Kill()
		harness.Must(t, r.collectors[1].Start())
	})
	step("kill collectors between insert and commit", func() { r.crashBeforeCommit(t) })
	for _, name := range []string{"Kafka", "ClickHouse", "MySQL", "Redis"} {
		step("kill "+name, func() {
			harness.Must(t, r.servers[name].Kill())
			time.Sleep(outage)
			if name == "Kafka" {
				r.redirectors[1].crash(t) // With a backlog in its spool, and nowhere to ship it.
			}
			harness.Must(t, r.servers[name].Start())
		})
	}
	if r.servers[secondShard] != nil {
		step("kill one shard", func() { r.loseShard(t) })
	}
	step("cut connections in mid-write", func() {
		// With no collector, a mark and an undo wait, and are then carried out among the cuts.
		r.collectors[0].Kill()
		r.collectors[1].Kill()
		r.mark(t, r.apis[1].Client, r.links[5], 4)
		undo()
		cluster.StartTogether(t, r.collectors[:]...)
		publish(t, r.direct, r.late(t, 3)...)
		r.cutConnections(t)
	})
	stop()
	visitors.Wait()

	awaitAsOf(t, r.apis[0].Client)
	for _, api := range r.apis {
		r.audit(t, api.Client)
	}
	status := statusOf(t, r.apis[0].Client)
	harness.Equal(t, "dropped and set aside", status.Dropped+status.SetAside, 0)
	t.Logf("%d visits, in %d messages", len(r.visits), r.committed(t))
}

// crashInMidRebuild slows ClickHouse's answers, so that a rebuild lasts long enough to be seen and killed.
func (r *rig) crashInMidRebuild(t *testing.T, past [][]byte) {
	publish(t, r.direct, past...)
	await(t, "the past clicks are stored", func() bool { return r.collected(t) >= float64(len(past)) })
	cure := r.poison(t, "ClickHouse", "upstream", "latency", "latency", 200)
	await(t, "a rebuild has begun", func() bool { return r.count(t, unfinishedBuilds+" INTERSECT SELECT build FROM hoptrail.slots") > 0 })
	r.collectors[0].Kill()
	r.collectors[1].Kill()
	cure()
	if r.count(t, unfinishedBuilds) == 0 {
		t.Fatal("the rebuild finished before its collector was killed")
	}
	r.stored(t, r.apis[0].Client)
	cluster.StartTogether(t, r.collectors[:]...)
}

// crashBeforeCommit holds a batch up at ClickHouse, silences Kafka, and lets the insert through.
func (r *rig) crashBeforeCommit(t *testing.T) {
	const failures = "hoptrail_collector_failures_total"
	failed := func() float64 { return metric(t, r.collectors[0], failures) + metric(t, r.collectors[1], failures) }
	failedBefore := failed()
	r.proxies["ClickHouse"].Stop()
	await(t, "a collector holds a batch", func() bool { return failed() > failedBefore+2 })
	collected, committed := r.collected(t), r.committed(t)
	cure := r.poison(t, "Kafka", "upstream", "timeout", "timeout", 0)
	harness.Must(t, r.proxies["ClickHouse"].Start())
	await(t, "the batch is inserted", func() bool { return r.collected(t) > collected })
	r.collectors[0].Kill()
	r.collectors[1].Kill()
	cure()
	harness.Equal(t, "messages committed since the insert", r.committed(t)-committed, 0)
	cluster.StartTogether(t, r.collectors[:]...)
}

// cutConnections ends every connection after some more bytes: of requests, which tears writes, and of answers, which
// hides that they succeeded.
func (r *rig) cutConnections(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 10 {
		stream, most := "upstream", 4000
		if round%2 == 1 {
			stream, most = "downstream", 60
		}
		for _, server := range slices.Sorted(maps.Keys(r.proxies)) {
			cure := r.poison(t, server, stream, "limit_data", "bytes", 1+random.IntN(most))
			time.Sleep(250 * time.Millisecond)
			cure()
		}
	}
}

// loseShard kills the ClickHouse that the processes do not name, while the other goes on answering.
func (r *rig) loseShard(t *testing.T) {
	const failures = "hoptrail_collector_failures_total"
	failed := func() float64 { return metric(t, r.collectors[0], failures) + metric(t, r.collectors[1], failures) }
	harness.Must(t, r.servers[secondShard].Kill())
	failedBefore := failed()
	// Among so many clicks, some are the lost shard's.
	publish(t, r.direct, r.late(t, 1)...)
	await(t, "the collectors fail to store their clicks", func() bool { return failed() > failedBefore+2 })
	for _, route := range []string{"summary?", "timeseries?", "heatmap?", "clicks?", "breakdown?by=country&", "summary?link=" + r.links[0].ID + "&"} {
		// No process has answered for this zone, so none has an earlier answer to give.
		reply := r.apis[0].Call(t, http.MethodGet, "/stats/"+route+"tz=America/Lima", nil)
		if reply.Status != http.StatusServiceUnavailable || !strings.Contains(string(reply.Body), "click_store_unavailable") {
			t.Errorf("with a shard down, %s gives %d %s", route, reply.Status, reply.Body)
		}
	}
	awaitReadiness(t, r.collectors[0], "waiting for the click store")
	harness.Must(t, r.servers[secondShard].Start())
}
