package single

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestABusyServerIsBackedUpAndRestoredWhole(t *testing.T) {
	t.Parallel()
	source, target := harness.Serve(t, harness.GeoIPFlags(t)...), harness.Prepare(t, "serve")
	archive := filepath.Join(t.TempDir(), "backup.zst")
	install := harness.FillInstall(t, source)
	checkTraffic := harness.BackUpBusy(t, source.Client, archive)
	harness.Fails(t, "--api-key", nil, "backup", "--data", source.Data, archive)
	harness.Fails(t, "admin", nil, "backup", "--server", source.AdminURL, "--api-key", source.NewKey(t, false).Key, archive)

	whole, err := os.ReadFile(archive)
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(archive+".cut", whole[:len(whole)-9], 0o600))
	harness.Fails(t, "damaged", nil, "restore", "--data", target.Data, archive+".cut")
	if _, err := os.Stat(target.Data); err == nil {
		t.Fatal("a damaged archive made the data folder")
	}

	harness.Succeeds(t, "2 users", nil, "restore", "--data", target.Data, archive)
	harness.Fails(t, "not empty", nil, "restore", "--data", target.Data, archive)
	harness.Must(t, target.Start())
	install.Check(t, target.Client)
	checkTraffic(target.Client)
}

func TestABackupOfAKilledServerHoldsTheClicksInItsSpool(t *testing.T) {
	t.Parallel()
	p, archive := harness.Serve(t), filepath.Join(t.TempDir(), "backup.zst")
	p.Create(t, harness.Object{"slug": "menu", "url": "https://example.com/"})
	for range 20 {
		p.Visit(t, "/menu")
	}
	p.Kill()
	harness.Succeeds(t, "20 clicks", nil, "backup", "--data", p.Data, archive)
	harness.Fails(t, "nothing to back up", nil, "backup", "--data", p.Data+"-mistyped", archive)
	harness.Succeeds(t, "20 clicks", nil, "restore", "--check", archive)
}
