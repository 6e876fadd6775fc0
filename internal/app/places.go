package main

import (
	"path/filepath"

	"github.com/hoptrail/hoptrail/internal/enrich/geo"
)

// geoFlags say where addresses are looked up.
type geoFlags struct {
	GeoIP []string `name:"geoip" placeholder:"FILE" help:"An MMDB file of cities, countries or networks; repeat for several. Files in the data folder's geoip/ need no flag. With none, built-in countries are used."`

	geoDownloadFlags `embed:""`
}

func geoFolder(data string) string { return filepath.Join(data, "geoip") }

// openPlaces loads the GeoIP files, and reloads each when it is replaced.
func (n *node) openPlaces(flags geoFlags) *geo.DB {
	places := geo.Open(flags.GeoIP, geoFolder(n.flags.Data), n.log)
	n.start("GeoIP watcher", places.Watch)
	return places
}
