//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestStatisticsAreRightOnClickHouseAndMySQL(t *testing.T) {
	stack := cluster.Fresh(t)
	stack.Kafka, stack.Redis, stack.More = "", "", []string{"TZ=Asia/Tokyo"}
	statsuite.Run(t, stack.Start(t, "serve", harness.GeoIPFlags(t)...).Client)
}

// DuckDB is tested here too, since this is too slow for the tests of one machine.
func TestATagOn150000LinksIsAFilterOnBothClickStores(t *testing.T) {
	t.Run("DuckDB", func(t *testing.T) { statsuite.HugeTag(t, harness.Serve(t).Client) })
	t.Run("ClickHouse", func(t *testing.T) {
		stack := cluster.Fresh(t)
		stack.Kafka, stack.Redis, stack.MySQL = "", "", ""
		statsuite.HugeTag(t, stack.Start(t, "serve").Client)
	})
}
