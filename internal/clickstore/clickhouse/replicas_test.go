package clickhouse

import (
	"os"
	"strings"
	"testing"
)

// The library build that tests run on creates replicated tables, and keeps them read-only. So this checks the
// definitions and the settings, and no replication.
func TestReplicasGetAReplicatedFormOfEveryTable(t *testing.T) {
	url := os.Getenv("HOPTRAIL_TEST_REPLICAS")
	if url == "" {
		t.Skip("a test in e2e/cluster starts two replicas, and runs this one on them")
	}
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	options, err := parse(url)
	must(err)
	c := &cluster{name: "clicks", database: options.Auth.Database}
	defer c.close()
	must(c.connect(ctx, *options))
	must(c.takePlaces(ctx))
	var created uint64
	for _, sql := range migrationStatements(t) {
		if strings.HasPrefix(sql, "CREATE") {
			must(c.onShards(ctx, sql))
			created++
		}
	}
	for _, n := range c.nodes {
		var tables, paths, quorum uint64
		var clicks string
		must(n.local.QueryRow(ctx, "SELECT count(), uniqExact(zookeeper_path) FROM system.replicas WHERE replica_name = ?", n.address).Scan(&tables, &paths))
		must(n.local.QueryRow(ctx, "SELECT engine_full FROM system.tables WHERE database = currentDatabase() AND name = 'clicks'").Scan(&clicks))
		must(n.local.QueryRow(ctx, "SELECT toUInt64(value) FROM system.settings WHERE name = 'insert_quorum'").Scan(&quorum))
		if tables != created || paths != created || quorum != 2 {
			t.Errorf("%s replicates %d of %d tables, at %d paths and with a quorum of %d", n.address, tables, created, paths, quorum)
		}
		if want := "ReplicatedReplacingMergeTree('/clickhouse/hoptrail/clicks/hoptrail/1/clicks', '" + n.address + "', version)"; !strings.HasPrefix(clicks, want) {
			t.Errorf("the clicks' engine is %s, want %s", clicks, want)
		}
	}
	var replicas uint64
	must(c.entry.QueryRow(ctx, "SELECT toUInt64(total_replicas) FROM system.replicas WHERE table = 'clicks'").Scan(&replicas))
	if replicas != 2 {
		t.Errorf("ZooKeeper knows %d replicas of the clicks", replicas)
	}
}
