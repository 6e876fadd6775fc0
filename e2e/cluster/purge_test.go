//go:build cluster

package cluster_test

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestTheAPIHidesAPurgedLinkAndOnlyACollectorErasesIt(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	statsuite.Purge(t, s.Start(t, "api", harness.GeoIPFlags(t)...).Client)

	db, err := s.OpenClickHouse()
	harness.Must(t, err)
	defer db.Close()
	rows := func() (n int64) {
		harness.Must(t, db.QueryRowContext(t.Context(), "SELECT toInt64(count()) FROM "+s.Name+".clicks FINAL").Scan(&n))
		return n
	}
	harness.Equal(t, "rows while no collector runs", rows(), 11)
	s.Start(t, "collector")
	harness.Eventually(t, time.Minute, "rows once one does", 4, rows)
}
