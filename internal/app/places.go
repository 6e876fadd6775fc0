package app

import (
	"path/filepath"

	"github.com/hoptrail/hoptrail/internal/enrich/geo"
)

func (s Settings) geoFolder() string { return filepath.Join(s.Data, "geoip") }

// GeoUpdater returns what downloads GeoIP files into the data folder.
func (s Settings) GeoUpdater() *geo.Updater {
	return &geo.Updater{Folder: s.geoFolder(), Key: s.MaxMindKey, Mirror: s.GeoIPMirror}
}

// openPlaces loads the GeoIP files, and reloads each when it is replaced.
func (n *node) openPlaces() {
	n.places = geo.Open(n.settings.GeoIP, n.settings.geoFolder(), n.log)
	n.start("GeoIP watcher", n.places.Watch)
	n.geoUpdater = n.settings.GeoUpdater()
	n.startGeoUpdates()
}
