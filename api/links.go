package api

import (
	"github.com/hoptrail/hoptrail/api/internal/conversions"
	"github.com/hoptrail/hoptrail/api/internal/links"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/link"
)

// LinksConfig is the part of Config for links, domains and conversions.
type LinksConfig struct {
	Links       *link.Service
	Conversions *conversion.Service
}

func mountLinks(r *rest.Router, c Config) {
	links.Routes{Links: c.Links, Base: c.Base}.Mount(r)
	conversions.Mount(r, c.Conversions)
}
