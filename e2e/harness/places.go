package harness

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

// Addresses that the files of GeoIPFlags know, for the X-Forwarded-For header.
const (
	London     = "81.2.69.142"   // GB/England/London, on Thames Fibre
	Manchester = "81.2.70.9"     // GB/England/Manchester, on Thames Fibre
	Linkoping  = "89.160.20.115" // SE/Östergötland/Linköping, on Norr Bredband
	Berlin     = "85.214.10.20"  // DE/Berlin/Berlin
	Munich     = "85.214.11.20"  // DE/Bavaria/Munich
	Shanghai   = "101.80.1.2"    // CN/Shanghai/Shanghai
	Portland   = "24.20.3.4"     // US/Oregon/Portland
	Tokyo      = "2001:218::5"   // JP/Tokyo/Tokyo
)

// Cities and Networks are the content of the files of GeoIPFlags.
var (
	Cities = []geotest.Range{
		{CIDR: "81.2.69.0/24", Country: "GB", Region: "England", City: "London"},
		{CIDR: "81.2.70.0/24", Country: "GB", Region: "England", City: "Manchester"},
		{CIDR: "89.160.20.0/24", Country: "SE", Region: "Östergötland", City: "Linköping"},
		{CIDR: "85.214.10.0/24", Country: "DE", Region: "Berlin", City: "Berlin"},
		{CIDR: "85.214.11.0/24", Country: "DE", Region: "Bavaria", City: "Munich"},
		{CIDR: "101.80.0.0/16", Country: "CN", Region: "Shanghai", City: "Shanghai"},
		{CIDR: "24.20.0.0/16", Country: "US", Region: "Oregon", City: "Portland"},
		{CIDR: "2001:218::/32", Country: "JP", Region: "Tokyo", City: "Tokyo"},
	}
	Networks = []geotest.Range{
		{CIDR: "81.2.64.0/18", Network: "Thames Fibre"},
		{CIDR: "89.160.0.0/17", Network: "Norr Bredband"},
	}
)

// WriteMMDB writes a GeoIP file of an edition such as "GeoLite2-City" or "GeoLite2-ASN", in place.
func WriteMMDB(path, edition string, ranges ...geotest.Range) error {
	content, err := geotest.Database(edition, ranges...)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// GeoIPFlags writes a city file and a network file, and returns the flags that name them.
func GeoIPFlags(t testing.TB) []string {
	t.Helper()
	dir := t.TempDir()
	cities, networks := filepath.Join(dir, "cities.mmdb"), filepath.Join(dir, "networks.mmdb")
	Must(t, WriteMMDB(cities, "GeoLite2-City", Cities...))
	Must(t, WriteMMDB(networks, "GeoLite2-ASN", Networks...))
	return []string{"--geoip", cities, "--geoip", networks}
}
