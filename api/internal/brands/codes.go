package brands

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/qrcode"
)

// Drawing is the part of a request that says how to draw QR codes.
type Drawing struct {
	Format     string `query:"format" enum:"svg,png" default:"svg"`
	Size       int    `query:"size" minimum:"64" maximum:"4096" default:"1024" doc:"A PNG's width in pixels, rounded down so that its squares stay sharp."`
	Design     string `query:"design" enum:"plain,saved" default:"plain" doc:"The design to start from: black on white, or the workspace's."`
	Foreground string `query:"foreground" doc:"A colour such as 0a4d35."`
	Background string `query:"background"`
	Style      string `query:"style" enum:"square,rounded,dots"`
	Logo       string `query:"logo" doc:"The path of an uploaded image."`
}

// Printer returns what draws the design that was asked for, and whether that is the plain one.
func (d Drawing) Printer(ctx context.Context, c rest.Caller, brands *brand.Service) (p *qrcode.Printer, plain bool, err error) {
	design := brand.QRDesign{Foreground: d.Foreground, Background: d.Background, Style: d.Style, Logo: d.Logo}
	if d.Design == "saved" {
		saved, err := brands.QRDesign(ctx, c.Actor)
		if err != nil {
			return nil, false, err
		}
		design = design.Over(saved)
	}
	p, err = brands.Printer(ctx, c.Actor, design)
	return p, design == brand.QRDesign{}, err
}

// Draw returns the code of a short URL, marked so that its scans can be told from other clicks.
func (d Drawing) Draw(p *qrcode.Printer, shortURL string) (*File, error) {
	code, err := p.Encode(link.Scanned(shortURL))
	if err != nil {
		return nil, err
	}
	if d.Format == "png" {
		data, err := code.PNG(d.Size)
		return &File{ContentType: "image/png", Disposition: "inline", Body: data}, err
	}
	return &File{ContentType: "image/svg+xml", Disposition: "inline", Body: code.SVG()}, nil
}

func (h Routes) mountCodes(r *rest.Router) {
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /qr-design", http.StatusOK, "getQRDesign", "Get the workspace's design for QR codes"), h.design)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PUT /qr-design", http.StatusOK, "setQRDesign", "Save a design for QR codes, unless it would not scan"), h.setDesign)
	sample := rest.Route(tag, "GET /qr-design/sample", http.StatusOK, "sampleQRDesign", "Try a design on a code of the base URL")
	rest.Handle(r, rest.Viewer, answering(sample, "image/svg+xml", "image/png"), h.sample)
	h.mountZIP(r)
}

func (h Routes) design(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[brand.QRDesign], error) {
	design, err := h.Brands.QRDesign(ctx, c.Actor)
	return &rest.Reply[brand.QRDesign]{Body: design}, err
}

func (h Routes) setDesign(ctx context.Context, c rest.Caller, in *struct{ Body brand.QRDesign }) (*rest.Reply[brand.QRDesign], error) {
	design, err := h.Brands.SetQRDesign(ctx, c.Actor, in.Body)
	return &rest.Reply[brand.QRDesign]{Body: design}, err
}

func (h Routes) sample(ctx context.Context, c rest.Caller, in *Drawing) (*File, error) {
	printer, _, err := in.Printer(ctx, c, h.Brands)
	if err != nil {
		return nil, err
	}
	return in.Draw(printer, h.Base.String()+"/")
}
