// Package geoip serves what is known about the GeoIP data, and its download.
package geoip

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/instance"
)

// GeoIP is the data that places new clicks.
type GeoIP struct {
	Cities   bool          `json:"cities" doc:"Whether new clicks get a region and a city."`
	Networks bool          `json:"networks" doc:"Whether new clicks get a network."`
	Sources  []GeoIPSource `json:"sources"`
	Credits  []GeoIPCredit `json:"credits" doc:"The data's licences ask for these links on any page that shows places."`
}

// GeoIPSource is one file, or the built-in countries.
type GeoIPSource struct { //nolint:revive // The name is that of the schema.
	Kind    geo.Kind   `json:"kind" enum:"city,country,network"`
	Edition string     `json:"edition" doc:"Such as GeoLite2-City, or built-in."`
	BuiltAt *time.Time `json:"built_at" doc:"Null for the built-in countries."`
}

// GeoIPCredit is a link to the makers of the data.
type GeoIPCredit struct { //nolint:revive // The name is that of the schema.
	Text string `json:"text"`
	URL  string `json:"url"`
}

// Mount adds the routes.
func Mount(r *rest.Router, service *instance.Service) {
	rest.Handle(r, rest.Report, huma.Operation{
		Method: http.MethodGet, Path: "/geoip", OperationID: "get-geoip", Tags: []string{"Statistics"},
		Summary: "Show the GeoIP data in use",
	}, func(_ context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[GeoIP], error) {
		sources, err := service.GeoIP(caller.Actor)
		return show(sources), err
	})

	rest.Handle(r, rest.Admin, huma.Operation{
		Method: http.MethodPost, Path: "/admin/geoip/update", OperationID: "update-geoip", Tags: []string{"Admin"},
		Summary: "Download city and network data",
		Description: "Downloads DB-IP Lite, or GeoLite2 if the server has a licence key, into this server's data folder, and " +
			"answers when that is done, which may take minutes. Clicks that are already stored keep their places. " +
			"409 means that a download is running, and 503 that it failed and the old files stay.",
	}, func(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[GeoIP], error) {
		sources, err := service.UpdateGeoIP(ctx, caller.Actor)
		return show(sources), err
	})
}

func show(sources []geo.Source) *rest.Reply[GeoIP] {
	var body GeoIP
	for _, source := range sources {
		body.Cities = body.Cities || source.Kind == geo.Cities
		body.Networks = body.Networks || source.Kind == geo.Networks
		shown := GeoIPSource{Kind: source.Kind, Edition: source.Edition}
		if !source.Built.IsZero() {
			shown.BuiltAt = &source.Built
		}
		body.Sources = append(body.Sources, shown)
		if credit := GeoIPCredit(source.Credit()); !slices.Contains(body.Credits, credit) {
			body.Credits = append(body.Credits, credit)
		}
	}
	return &rest.Reply[GeoIP]{Body: body}
}
