//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestAChangeIsExplainedOnClickHouseAndMySQL(t *testing.T) {
	stack := cluster.Fresh(t)
	stack.Kafka, stack.Redis = "", ""
	statsuite.Explanations(t, stack.Start(t, "serve", harness.GeoIPFlags(t)...).Client)
}
