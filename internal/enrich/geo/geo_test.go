package geo

import (
	"bytes"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

const inBritain = "81.2.69.142"

func database(t *testing.T, edition string, ranges ...geotest.Range) []byte {
	t.Helper()
	content, err := geotest.Database(edition, ranges...)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func cityFile(t *testing.T, city string) []byte {
	return database(t, "GeoLite2-City", geotest.Range{CIDR: "81.2.69.0/24", Country: "GB", Region: "England", City: city})
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, db *DB, address string, want Place) {
	t.Helper()
	if got := db.Lookup(netip.MustParseAddr(address)); got != want {
		t.Fatalf("%s is in %+v, want %+v", address, got, want)
	}
}

func england(city string) Place {
	return Place{Country: "GB", Region: "GB/England", City: "GB/England/" + city}
}

func TestCountriesAreBuiltIn(t *testing.T) {
	db := Open(nil, filepath.Join(t.TempDir(), "none"), slog.New(slog.DiscardHandler))
	for address, want := range map[string]Place{
		inBritain: {Country: "GB"}, "::ffff:" + inBritain: {Country: "GB"}, "2001:218::5": {Country: "JP"},
		"198.51.100.9": {}, "0.0.0.0": {}, "::": {}, "255.255.255.255": {}, "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff": {},
		"127.0.0.1": {Network: LocalNetwork}, "::1": {Network: LocalNetwork}, "10.0.0.7": {Network: LocalNetwork}, "fe80::1%eth0": {Network: LocalNetwork},
	} {
		expect(t, db, address, want)
	}
	if got := db.Lookup(netip.Addr{}); got != (Place{}) {
		t.Fatalf("no address is in %+v", got)
	}
}

func TestFilesInTheFolderCombineAndTheMoreExactOneDecides(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a.mmdb"), database(t, "DBIP-Country-Lite", geotest.Range{CIDR: "81.0.0.0/8", Country: "FR"}))
	write(t, filepath.Join(folder, "b.mmdb"), database(t, "GeoLite2-ASN", geotest.Range{CIDR: "81.2.0.0/16", Network: "Thames Fibre"}))
	write(t, filepath.Join(folder, "c.mmdb"), database(t, "GeoLite2-City",
		geotest.Range{CIDR: "81.2.69.0/24", Country: "CH", Region: "Bern", City: "Biel/Bienne"},
		geotest.Range{CIDR: "81.3.0.0/24", Country: "SG", City: "Singapore"}))
	db := Open(nil, folder, slog.New(slog.DiscardHandler))
	expect(t, db, "::ffff:"+inBritain, Place{"CH", "CH/Bern", "CH/Bern/Biel-Bienne", "Thames Fibre"})
	expect(t, db, "81.3.0.1", Place{Country: "SG", City: "SG//Singapore"})
	expect(t, db, "81.9.9.9", Place{Country: "FR"})
	if entries, _ := os.ReadDir(folder); len(entries) != 3 {
		t.Fatalf("working copies were left behind: %v", entries)
	}
}

func TestAMissingThenTruncatedThenGoodFileWarnsOnce(t *testing.T) {
	var log bytes.Buffer
	path, good := filepath.Join(t.TempDir(), "city.mmdb"), cityFile(t, "London")
	db := Open([]string{path}, t.TempDir(), slog.New(slog.NewTextHandler(&log, nil)))
	for _, content := range [][]byte{nil, good[:len(good)/2]} {
		write(t, path, content)
		db.Reload()
		expect(t, db, inBritain, Place{Country: "GB"})
	}
	write(t, path, good)
	db.Reload()
	expect(t, db, inBritain, england("London"))
	if strings.Count(log.String(), "level=WARN") != 1 {
		t.Fatalf("want one warning:\n%s", &log)
	}
}

func TestOverwritingAFileInPlaceDisturbsNoLookup(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	write(t, notAFolder, nil)
	for name, folder := range map[string]string{"with a writable folder": t.TempDir(), "with none": notAFolder} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "city.mmdb")
			write(t, path, cityFile(t, "London"))
			db := Open([]string{path}, folder, slog.New(slog.DiscardHandler))
			write(t, path, nil)
			expect(t, db, inBritain, england("London"))
			db.Reload()
			runtime.GC()
			expect(t, db, inBritain, england("London"))
			write(t, path, cityFile(t, "Leeds"))
			db.Reload()
			expect(t, db, inBritain, england("Leeds"))
		})
	}
}

func TestAFileOfAnotherLayoutIsNamedAndLeftOut(t *testing.T) {
	var log bytes.Buffer
	folder := t.TempDir()
	write(t, filepath.Join(folder, "flat.mmdb"), database(t, "homemade", geotest.Range{CIDR: "81.0.0.0/8", Country: "FR"}))
	expect(t, Open(nil, folder, slog.New(slog.NewTextHandler(&log, nil))), inBritain, Place{Country: "GB"})
	if !strings.Contains(log.String(), "homemade") {
		t.Fatalf("the warning does not name the edition:\n%s", &log)
	}
}
