//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/ordersuite"
)

func TestLinksStayInOrderInACluster(t *testing.T) {
	ordersuite.Run(t, cluster.Fresh(t).StartAll(t).Client)
}
