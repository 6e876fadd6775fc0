package geo

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

func gzipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content)
	w.Close()
	return out.Bytes()
}

func networkFile(t *testing.T) []byte {
	return database(t, "GeoLite2-ASN", geotest.Range{CIDR: "81.2.0.0/16", Network: "Thames Fibre"})
}

func updaterOf(t *testing.T, key string, serve http.HandlerFunc) *Updater {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	return &Updater{Folder: t.TempDir(), Key: key, Mirror: server.URL}
}

func expectUpdated(t *testing.T, u *Updater) {
	t.Helper()
	if _, err := u.Update(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect(t, Open(nil, u.Folder, slog.New(slog.DiscardHandler)), inBritain, Place{"GB", "GB/England", "GB/England/Leeds", "Thames Fibre"})
}

func TestUpdateTakesLastMonthsFileUntilThisMonthsIsOut(t *testing.T) {
	now := time.Now().UTC()
	lastMonth := time.Date(now.Year(), now.Month()-1, 1, 0, 0, 0, 0, time.UTC)
	files := fstest.MapFS{
		"free/dbip-city-lite-" + lastMonth.Format("2006-01") + ".mmdb.gz": {Data: gzipped(cityFile(t, "Leeds"))},
		"free/dbip-asn-lite-" + now.Format("2006-01") + ".mmdb.gz":        {Data: gzipped(networkFile(t))},
	}
	expectUpdated(t, updaterOf(t, "", http.FileServerFS(files).ServeHTTP))
}

func TestUpdateWithAKeyUnpacksGeoLite2AndNeverShowsTheKey(t *testing.T) {
	files := map[string][]byte{"GeoLite2-City": cityFile(t, "Leeds"), "GeoLite2-ASN": networkFile(t)}
	u := updaterOf(t, "right-key", func(w http.ResponseWriter, r *http.Request) {
		switch r.FormValue("license_key") {
		case "wrong-key":
			w.WriteHeader(http.StatusUnauthorized)
			return
		case "cut-off-key":
			panic(http.ErrAbortHandler)
		}
		var packed bytes.Buffer
		archive := tar.NewWriter(&packed)
		_ = archive.AddFS(fstest.MapFS{"x_1/COPYRIGHT.txt": {}, "x_1/x.mmdb": {Data: files[r.FormValue("edition_id")]}})
		archive.Close()
		_, _ = w.Write(gzipped(packed.Bytes()))
	})
	expectUpdated(t, u)
	for key, cause := range map[string]string{"wrong-key": "licence key", "cut-off-key": "EOF"} {
		u.Key = key
		if _, err := u.Update(t.Context()); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), key) {
			t.Errorf("with %s: %v", key, err)
		}
	}
}

func TestAFailedUpdateKeepsTheOldFile(t *testing.T) {
	good := cityFile(t, "Leeds")
	wrongSum := gzipped(good)
	wrongSum[len(wrongSum)-6]++
	for name, reply := range map[string][]byte{
		"an error": nil, "a web page": []byte("<html>"), "cut short": gzipped(good)[:200], "a wrong checksum": wrongSum,
		"half a database": gzipped(good[:len(good)/2]), "another edition": gzipped(networkFile(t)),
	} {
		t.Run(name, func(t *testing.T) {
			u := updaterOf(t, "", func(w http.ResponseWriter, _ *http.Request) {
				if reply == nil {
					w.WriteHeader(http.StatusBadGateway)
				}
				_, _ = w.Write(reply)
			})
			write(t, filepath.Join(u.Folder, "city.mmdb"), cityFile(t, "London"))
			if _, err := u.Update(t.Context()); err == nil || !strings.Contains(err.Error(), "city.mmdb") {
				t.Fatalf("got %v", err)
			}
			expect(t, Open(nil, u.Folder, slog.New(slog.DiscardHandler)), inBritain, england("London"))
			if entries, _ := os.ReadDir(u.Folder); len(entries) != 1 {
				t.Fatalf("files were left behind: %v", entries)
			}
		})
	}
}
