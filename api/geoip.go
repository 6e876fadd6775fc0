package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// GeoIPConfig is this area's part of Config.
type GeoIPConfig struct{}

func mountGeoIP(_ *rest.Router, _ Config) {}
