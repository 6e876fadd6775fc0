package upgrade

import (
	"os"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAReleasesDataFolderOpensWholeWithItsBacklog(t *testing.T) {
	t.Parallel()
	eachFixture(t, "machine", func(t *testing.T, f fixture) {
		p := harness.Prepare(t, "serve")
		p.Env = append(p.Env, settings(t)...)
		harness.Must(t, os.Rename(f.path(dataPart), p.Data))
		harness.Must(t, p.Start())
		check(t, p.Client, read[handouts](t, f, handoutsPart), storedAndWaiting)
	})
}

func TestAReleasesBackupRestoresIntoOneMachine(t *testing.T) {
	t.Parallel()
	eachFixture(t, "*", func(t *testing.T, f fixture) {
		p := harness.Prepare(t, "serve")
		p.Env = append(p.Env, settings(t)...)
		harness.Succeeds(t, "Restored", nil, "restore", "--data", p.Data, f.path(backupPart))
		harness.Must(t, p.Start())
		check(t, p.Client, read[handouts](t, f, handoutsPart), stored)
	})
}
