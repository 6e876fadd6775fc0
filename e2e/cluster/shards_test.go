//go:build cluster

package cluster_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

const clusterName = "clicks"

func defineCluster(t *testing.T, shards services.Shards, servers ...*services.Server) {
	for _, server := range servers {
		harness.Must(t, server.DefineClusters(map[string]services.Shards{clusterName: shards}, ""))
	}
}

func startServers(t *testing.T, servers ...*services.Server) {
	var starts errgroup.Group
	for _, server := range servers {
		starts.Go(server.Start)
	}
	harness.Must(t, starts.Wait())
}

func clickHouses(t *testing.T, count int) (servers []*services.Server) {
	for range count {
		servers = append(servers, privateServer(t, services.ClickHouse, services.Options{}))
	}
	return servers
}

func shardsOf(servers ...*services.Server) (shards services.Shards) {
	for _, server := range servers {
		shards = append(shards, []string{server.Address})
	}
	return shards
}

// stackOn returns a stack for `serve` whose clicks are on a server, and with the name of a cluster, on its shards.
func stackOn(t *testing.T, server *services.Server, name string) *cluster.Stack {
	s := cluster.Fresh(t)
	s.Kafka, s.Redis, s.ClickHouse = "", "", "clickhouse://default@"+server.Address+"/"+s.Name
	s.More = []string{"HOPTRAIL_CLICKHOUSE_CLUSTER=" + name}
	return s
}

// ask returns the number that a query gives on one server.
func ask(t *testing.T, server *services.Server, query string) (n int64) {
	t.Helper()
	db, err := (&cluster.Stack{ClickHouse: server.Setting}).OpenClickHouse()
	harness.Must(t, err)
	defer db.Close()
	harness.Must(t, db.QueryRowContext(t.Context(), "SELECT toInt64(("+query+"))").Scan(&n))
	return n
}

func tell(t *testing.T, server *services.Server, statement string) error {
	db, err := (&cluster.Stack{ClickHouse: server.Setting}).OpenClickHouse()
	harness.Must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statement)
	return err
}

// goTest runs some of a package's cluster tests with further settings, and fails unless what it prints has a text.
func goTest(t *testing.T, text string, env []string, args ...string) {
	t.Helper()
	command := append([]string{"go", "test", "-ldflags=-w", "-count=1", "-v", "-tags", "cluster"}, args...)
	if printed := (harness.Tool{Dir: harness.Root(), Env: append(os.Environ(), env...)}).Run(t, command...); !strings.Contains(printed, text) {
		t.Errorf("none ran on the servers:\n%s", printed)
	}
}

func TestStatisticsAreRightOnTwoShards(t *testing.T) {
	t.Parallel()
	nodes := clickHouses(t, 2)
	defineCluster(t, shardsOf(nodes...), nodes...)
	startServers(t, nodes...)

	t.Run("through the API", func(t *testing.T) {
		api := stackOn(t, nodes[1], clusterName).Start(t, "serve", harness.GeoIPFlags(t)...).Client
		statsuite.Run(t, api)
		statsuite.Purge(t, api)
	})

	t.Run("in the store's own tests", func(t *testing.T) {
		// One test builds the tables of an earlier release, which had no shards. Two slow ones add little to the
		// property test and the suite above.
		goTest(t, "/clickhouse (", []string{"HOPTRAIL_CLICKHOUSE=" + nodes[0].Setting, "HOPTRAIL_CLICKHOUSE_CLUSTER=" + clusterName},
			"./internal/clickstore", "-seeds=1", "-skip", "UnderAnEarlierVersion|ChangedVerdictsReach|SourcesMatch|/duckdb|//duckdb")
	})

	t.Run("in exports with a cursor", func(t *testing.T) {
		goTest(t, "/clickhouse (", []string{"HOPTRAIL_CLICKHOUSE=" + nodes[0].Setting, "HOPTRAIL_CLICKHOUSE_CLUSTER=" + clusterName},
			"./internal/transfer", "-run", "TestACursorSendsOnlyWhatChanged/clickhouse")
	})
}

// awaitJudgedMailing waits until the sample's scanners are found, and its links' totals have followed.
func awaitJudgedMailing(t *testing.T, api harness.Client) {
	t.Helper()
	const mailing = "tag=scanned-mailing"
	await(t, "the scanners are found", func() bool { return api.ClicksBy(t, "bot_reason", "traffic=all&"+mailing)["scanner"] > 0 })
	await(t, "the links' totals are their people", func() bool {
		people := api.ClicksBy(t, "link", mailing)
		return !slices.ContainsFunc(harness.Get[harness.List[harness.Link]](t, api, "/links?"+mailing).Items,
			func(l harness.Link) bool { return l.Clicks != people[l.ID] })
	})
}

func TestAnInstallMovesFromOneNodeToTwoAndItsClicksStayOnTheirShards(t *testing.T) {
	t.Parallel()
	nodes := clickHouses(t, 3)
	first, second, spare := nodes[0], nodes[1], nodes[2]
	defineCluster(t, shardsOf(first, second), nodes...)
	startServers(t, nodes...)
	archive := filepath.Join(t.TempDir(), "backup.zst")
	refused := func(s *cluster.Stack, cause string, flags ...string) {
		t.Helper()
		harness.Fails(t, cause, s.Env(), append([]string{"backup", archive + ".refused"}, flags...)...)
	}

	one := stackOn(t, first, "")
	harness.Succeeds(t, "sample data", one.Env(), "demo", "--data", t.TempDir(), "--clicks", "2000")
	machine := one.Start(t, "serve", harness.GeoIPFlags(t)...)
	awaitJudgedMailing(t, machine.Client)
	install := harness.FillInstall(t, machine)
	refused(one, "was made without --clickhouse-cluster", "--clickhouse-cluster", clusterName)
	checkTraffic := harness.BackUpBusy(t, machine.Client, archive)
	machine.Kill()

	two := stackOn(t, first, clusterName)
	harness.Fails(t, `no cluster named "clacks"`, two.Env(), "restore", archive, "--clickhouse-cluster", "clacks")
	harness.Fails(t, "needs --clickhouse", nil, "restore", archive, "--data", t.TempDir(), "--clickhouse-cluster", clusterName)
	for _, node := range nodes {
		harness.Equal(t, "databases made by refused commands", ask(t, node,
			"SELECT count() FROM system.databases WHERE name LIKE '"+two.Name+"%' OR name = '"+one.Name+"_shard'"), 0)
	}
	harness.Succeeds(t, "Restored", two.Env(), "restore", archive)
	p := two.Start(t, "serve", harness.GeoIPFlags(t)...)
	awaitJudgedMailing(t, p.Client)
	install.Check(t, p.Client)
	checkTraffic(p.Client)

	own := two.Name + "_shard"
	for _, node := range []*services.Server{first, second} {
		if clicks := ask(t, node, "SELECT count() FROM "+own+".clicks"); clicks < 800 {
			t.Errorf("a shard has only %d of over 2,000 clicks", clicks)
		}
		harness.Equal(t, "a shard has conversions", ask(t, node, "SELECT count() > 0 FROM "+own+".conversions"), 1)
		harness.Equal(t, "conversions away from their click", ask(t, node,
			"SELECT count() FROM "+own+".conversions WHERE click NOT IN (SELECT id FROM "+own+".clicks)"), 0)
	}
	if err := tell(t, first, "INSERT INTO "+own+".clicks (id) SELECT number FROM numbers(20)"); err == nil || !strings.Contains(err.Error(), "on_its_shard") {
		t.Errorf("a shard that is given another's clicks answers %v", err)
	}
	refused(two, "is spread over a cluster", "--clickhouse-cluster=")
	refused(two, "holds only shard 1 of 2", "--clickhouse-cluster=", "--clickhouse", two.ClickHouse+"_shard")

	reshape := func(servers ...*services.Server) {
		defineCluster(t, shardsOf(servers...), first)
		harness.Must(t, errors.Join(first.Kill(), first.Start()))
	}
	for cause, servers := range map[string][]*services.Server{
		"now makes it shard 1 of 3": {first, second, spare},
		"now makes it shard 1 of 1": {first},
		"holds shard 2 of 2":        {second, first},
		"has no such tables":        {first, spare},
	} {
		reshape(servers...)
		refused(two, cause)
		p.Call(t, http.MethodGet, "/stats/clicks", nil).Expect(t, http.StatusServiceUnavailable)
	}
	awaitOutput(t, p, "has changed in ClickHouse's configuration")
	harness.Equal(t, "databases on the server that was never a shard", ask(t, spare, "SELECT count() FROM system.databases WHERE name LIKE 'test%'"), 0)

	reshape(first, second)
	await(t, "the statistics answer", func() bool { return p.Call(t, http.MethodGet, "/stats/clicks", nil).Status == http.StatusOK })
	install.Check(t, p.Client)
	checkTraffic(p.Client)
	// A server that holds no shard can be the one that Hoptrail asks.
	harness.Succeeds(t, "Wrote", two.Env(), "backup", archive+".again", "--clickhouse", "clickhouse://default@"+spare.Address+"/"+two.Name)
}

func TestTheEngineAcceptsTheReplicatedTables(t *testing.T) {
	t.Parallel()
	nodes, keeper := clickHouses(t, 2), privateServer(t, services.ZooKeeper, services.Options{})
	for _, node := range nodes {
		harness.Must(t, node.DefineClusters(map[string]services.Shards{clusterName: {{nodes[0].Address, nodes[1].Address}}}, keeper.Address))
	}
	startServers(t, keeper, nodes[0], nodes[1])
	goTest(t, "--- PASS: TestReplicas", []string{"HOPTRAIL_TEST_REPLICAS=" + nodes[0].Setting}, "./internal/clickstore/clickhouse", "-run", "TestReplicas")
}
