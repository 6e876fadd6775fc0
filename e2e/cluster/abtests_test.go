//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/absuite"
	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestABTestsAndConversionTrackingInACluster(t *testing.T) {
	absuite.Run(t, cluster.Fresh(t).Start(t, "serve", harness.GeoIPFlags(t)...).Client)
}
