//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestViewsAreComparedSavedAndNotedOnClickHouseAndMySQL(t *testing.T) {
	stack := cluster.Fresh(t)
	stack.Kafka, stack.Redis = "", ""
	admin := stack.Start(t, "serve", harness.GeoIPFlags(t)...).Client
	statsuite.Comparisons(t, admin)
	statsuite.ViewsAndNotes(t, admin)
}
