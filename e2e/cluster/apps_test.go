//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/appsuite"
	"github.com/hoptrail/hoptrail/e2e/cluster"
)

func TestLinksKeepWorkingAndOpenAppsAcrossTwoRedirectors(t *testing.T) {
	s := cluster.Fresh(t)
	appsuite.Run(t, s.StartAll(t).Client, s.Start(t, "redirector").Client)
}
