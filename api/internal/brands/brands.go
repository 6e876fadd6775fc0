// Package brands serves the routes of images, the workspace's brand, previews and designed QR codes.
package brands

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
)

const tag = "Brand"

// Routes translate between HTTP and the brand service.
type Routes struct {
	Brands *brand.Service
	Links  *link.Service
	Base   link.Origin
}

// Brand is what visitors' pages and shared reports show of a workspace.
type Brand struct {
	Name  string `json:"name" doc:"The workspace's name. Visitors see it once there is a logo or a colour."`
	Logo  string `json:"logo" doc:"The path of an uploaded image, or empty."`
	Color string `json:"color" doc:"Such as #0a7d55, or empty."`
}

// BrandRequest replaces the logo and the colour. What is left out is removed.
type BrandRequest struct {
	Logo  string `json:"logo,omitempty" doc:"The path of an uploaded image."`
	Color string `json:"color,omitempty" example:"#0a7d55"`
}

// Mount adds the routes.
func (h Routes) Mount(r *rest.Router) {
	rest.Handle(r, rest.Report, rest.Route(tag, "GET /brand", http.StatusOK, "getBrand", "Get the workspace's name, logo and colour"), h.look)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PUT /brand", http.StatusOK, "setBrand", "Set the workspace's logo and colour"), h.setLook)
	h.mountImages(r)
	h.mountPreviews(r)
	h.mountCodes(r)
}

func (h Routes) look(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[Brand], error) {
	look, err := h.Brands.Look(ctx, c.Actor)
	return &rest.Reply[Brand]{Body: Brand(look)}, err
}

func (h Routes) setLook(ctx context.Context, c rest.Caller, in *struct{ Body BrandRequest }) (*rest.Reply[Brand], error) {
	look, err := h.Brands.SetLook(ctx, c.Actor, in.Body.Logo, in.Body.Color)
	return &rest.Reply[Brand]{Body: Brand(look)}, err
}
