package upgrade

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

// The parts of a fixture. The last three are only in a cluster's.
const (
	handoutsPart   = "handouts.json"
	backupPart     = "backup.zst"
	dataPart       = "data"
	mysqlPart      = "mysql.json"
	clickHousePart = "clickhouse.json"
	kafkaPart      = "kafka.json"
)

// fixture is the folder of an unpacked fixture.
type fixture string

func (f fixture) path(part string) string { return filepath.Join(string(f), part) }

func read[T any](t *testing.T, f fixture, part string) (value T) {
	t.Helper()
	content, err := os.ReadFile(f.path(part))
	harness.Must(t, err)
	harness.Must(t, json.Unmarshal(content, &value))
	return value
}

// eachFixture runs a test on a copy of every release's fixture of a size: "machine", "cluster" or "*".
func eachFixture(t *testing.T, size string, test func(*testing.T, fixture)) {
	files, _ := filepath.Glob("testdata/*-" + size + ".zip") // The pattern is well formed.
	if len(files) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			archive, err := zip.OpenReader(file)
			harness.Must(t, err)
			defer archive.Close()
			dir := t.TempDir()
			harness.Must(t, os.CopyFS(dir, archive))
			test(t, fixture(dir))
		})
	}
}

// settings are the same for the release and for the code under test, so that their answers can be compared.
func settings(t *testing.T) []string {
	flags := harness.GeoIPFlags(t)
	return []string{
		"HOPTRAIL_BASE_URL=" + cluster.BaseURL, "HOPTRAIL_ADMIN_URL=http://admin.test",
		"HOPTRAIL_GEOIP=" + strings.Join([]string{flags[1], flags[3]}, ","),
		// The harness's key must work because it was stored, and not because it is set again.
		"HOPTRAIL_INITIAL_API_KEY=",
	}
}
