//go:build cluster

package upgrade

import (
	"os"
	"slices"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

// The topic also holds the clicks that were stored already, and a purged link's, so this is a replay as well.
func TestAReleasesClusterOpensWholeWithItsTopicAndSpool(t *testing.T) {
	t.Parallel()
	for first, role := range []string{"redirector", "api", "collector", "all"} {
		t.Run(role+" first", func(t *testing.T) {
			eachFixture(t, "cluster", func(t *testing.T, f fixture) {
				s := cluster.Fresh(t)
				s.More = settings(t)
				load(t, connect(t, s.OpenMySQL), s.Name, read[[]string](t, f, mysqlPart))
				load(t, connect(t, s.OpenClickHouse), s.Name, read[[]string](t, f, clickHousePart))
				redirector, api := s.Prepare(t, "redirector"), s.Prepare(t, "api")
				harness.Must(t, os.Rename(f.path(dataPart), redirector.Data))
				loadTopic(t, s, read[[][]byte](t, f, kafkaPart))
				rest := []*harness.Process{redirector, api, s.Prepare(t, "collector")}
				if first < len(rest) {
					harness.Must(t, rest[first].Start())
					rest = slices.Delete(rest, first, first+1)
				}
				cluster.StartTogether(t, rest...)
				c := harness.Client{LinksURL: redirector.LinksURL, AdminURL: api.AdminURL, Key: harness.Key}
				check(t, c, read[handouts](t, f, handoutsPart), storedAndWaiting)
			})
		})
	}
}

func TestAReleasesBackupRestoresIntoACluster(t *testing.T) {
	t.Parallel()
	eachFixture(t, "*", func(t *testing.T, f fixture) {
		s := cluster.Fresh(t)
		s.More = settings(t)
		harness.Succeeds(t, "Restored", s.Env(), "restore", f.path(backupPart))
		check(t, s.StartAll(t).Client, read[handouts](t, f, handoutsPart), stored)
	})
}
