package single

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

// awaitJob waits until the admin is shown a job in one state: "worked", or its failure.
func awaitJob(t *testing.T, p *harness.Process, name, want string) {
	t.Helper()
	type job struct {
		Name, Failure string
		Failing       bool
	}
	harness.Eventually(t, time.Minute, name+" to show "+want, true, func() bool {
		for _, j := range harness.Get[struct{ Jobs []job }](t, p.Client, "/admin/pipeline").Jobs {
			if j.Name == name {
				return j.Failing && strings.Contains(j.Failure, want) || !j.Failing && want == "worked"
			}
		}
		return false
	})
}

func TestOneSettingKeepsBackupsThatRestoreAndAFailureIsShown(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "backups")
	harness.Must(t, os.WriteFile(folder, nil, 0o600))
	p := harness.Prepare(t, "serve", "--backup-dir", folder)
	harness.Must(t, p.Start())
	awaitJob(t, p, "backup", "not a directory")
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	p.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)

	harness.Must(t, os.Remove(folder))
	for range 2 {
		harness.Must(t, p.Stop())
		harness.Must(t, p.Start())
		awaitJob(t, p, "backup", "worked")
	}
	harness.Must(t, p.Stop())
	archives, err := filepath.Glob(filepath.Join(folder, "*"))
	harness.Must(t, err)
	harness.Equal(t, "archives after a restart on the same day", len(archives), 1)
	harness.Succeeds(t, "1 links, 0 users, 1 clicks", nil, "restore", "--data", t.TempDir(), archives[0])
}

func TestOneSettingKeepsTheGeoIPFilesFresh(t *testing.T) {
	t.Parallel()
	var downloads atomic.Int64
	files := map[bool][]byte{true: zippedPlaces(t, "DBIP-City-Lite"), false: zippedPlaces(t, "DBIP-ASN-Lite (compat=GeoLite2-ASN)")}
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		_, _ = w.Write(files[strings.Contains(r.URL.Path, "city")])
	}))
	defer mirror.Close()
	p := harness.Prepare(t, "serve", "--geoip-update", "--geoip-mirror", mirror.URL)
	harness.Must(t, p.Start())
	awaitJob(t, p, "geoip_update", "worked")
	harness.Eventually(t, time.Minute, "cities", true, func() bool { return harness.Get[struct{ Cities bool }](t, p.Client, "/geoip").Cities })
	harness.Must(t, p.Stop())
	harness.Equal(t, "downloads", downloads.Load(), 2)

	old := time.Now().AddDate(0, -1, -1)
	harness.Must(t, os.Chtimes(filepath.Join(p.Data, "geoip", "asn.mmdb"), old, old))
	harness.Must(t, p.Start())
	harness.Eventually(t, time.Minute, "downloads a month later", 4, downloads.Load)
}

func zippedPlaces(t *testing.T, edition string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	content, err := geotest.Database(edition, geotest.Range{CIDR: "81.2.0.0/16", Country: "GB", City: "Leeds", Network: "Thames Fibre"})
	harness.Must(t, err)
	_, err = zipped.Write(content)
	harness.Must(t, err)
	harness.Must(t, zipped.Close())
	return out.Bytes()
}
