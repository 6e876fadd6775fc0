//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/brandsuite"
	"github.com/hoptrail/hoptrail/e2e/cluster"
)

func TestCustomersSeeTheBrandInACluster(t *testing.T) {
	s := cluster.Fresh(t)
	s.More = append(s.More, "HOPTRAIL_OUTBOUND_ALLOW=127.0.0.1")
	brandsuite.Run(t, s.StartAll(t).Client)
}
