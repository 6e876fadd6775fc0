package geo

import (
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

func TestEachMakersFileIsReadAndCreditedToItsMaker(t *testing.T) {
	ip2Location := Credit{"Hoptrail uses the IP2Location LITE database for IP geolocation", "https://lite.ip2location.com"}
	if got := Open(nil, t.TempDir(), slog.New(slog.DiscardHandler)).Sources()[0].Credit(); got != ip2Location {
		t.Errorf("the built-in countries are credited as %+v", got)
	}
	for _, c := range []struct{ name, edition, url string }{
		{"IP2LOCATION-LITE-DB11.MMDB", "GeoLite2-City", ip2Location.URL},
		{"converted.mmdb", "IP2LITE-City", ip2Location.URL},
		{"city.mmdb", "DBIP-City-Lite", "https://db-ip.com"},
		{"city.mmdb", "GeoLite2-City", "https://www.maxmind.com"},
	} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, c.name), database(t, c.edition, geotest.Range{CIDR: "81.2.69.0/24", Country: "GB", Region: "England", City: "Leeds"}))
		db := Open(nil, folder, slog.New(slog.DiscardHandler))
		expect(t, db, inBritain, england("Leeds"))
		if sources := db.Sources(); len(sources) != 1 || sources[0].Credit().URL != c.url {
			t.Errorf("%s of the edition %s gives the sources %+v", c.name, c.edition, sources)
		}
	}
}
