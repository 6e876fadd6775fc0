package api

import (
	"github.com/hoptrail/hoptrail/api/internal/geoip"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
)

// GeoIPConfig is this area's part of Config.
type GeoIPConfig struct {
	GeoIP        *geo.DB
	GeoIPUpdater *geo.Updater
}

func mountGeoIP(r *rest.Router, config Config) { geoip.Mount(r, config.GeoIP, config.GeoIPUpdater) }
