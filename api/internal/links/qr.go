package links

import (
	"context"
	"mime"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	qr "github.com/piglig/go-qr"

	"github.com/hoptrail/hoptrail/api/internal/brands"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// quietZone is the margin that the QR standard asks for, in modules.
const quietZone = 4

type qrInput struct {
	ByID
	brands.Drawing
	Download bool `query:"download" doc:"Have the browser save the image."`
}

func withImages(op huma.Operation) huma.Operation {
	file := rest.File()
	op.Description = "The code holds the short URL with hop_qr=1, so that its scans can be told from other clicks."
	op.Responses = map[string]*huma.Response{"200": {Description: "The image", Content: map[string]*huma.MediaType{"image/svg+xml": file, "image/png": file}}}
	return op
}

func (h Routes) qr(ctx context.Context, c rest.Caller, in *qrInput) (*brands.File, error) {
	shown, err := h.get(ctx, c, &in.ByID)
	if err != nil {
		return nil, err
	}
	printer, plain, err := in.Printer(ctx, c, h.Brands)
	if err != nil {
		return nil, err
	}
	var out *brands.File
	if plain {
		out, err = plainQR(in, shown.Body.ShortURL)
	} else {
		out, err = in.Draw(printer, shown.Body.ShortURL)
	}
	if err != nil {
		return nil, err
	}
	disposition := "inline"
	if in.Download {
		disposition = "attachment"
	}
	name := strings.ReplaceAll(shown.Body.Slug, "/", "-") + "." + in.Format
	out.Disposition = mime.FormatMediaType(disposition, map[string]string{"filename": name})
	return out, nil
}

// plainQR draws a code with no design. Unlike a designed one, it is refused at no size.
func plainQR(in *qrInput, shortURL string) (*brands.File, error) {
	code, err := qr.EncodeText(link.Scanned(shortURL), qr.Medium)
	if err != nil {
		return nil, fault.New(fault.Conflict, "too_long_for_qr", "The short URL is too long for a QR code. Choose a shorter slug.")
	}
	if in.Format == "png" {
		data, err := code.ToPNGBytes(qr.NewQrCodeImgConfig(max(1, in.Size/(code.Size()+2*quietZone)), quietZone))
		return &brands.File{ContentType: "image/png", Body: data}, err
	}
	data, err := code.ToSVGBytes(qr.NewQrCodeImgConfig(1, quietZone, qr.WithOptimalSVG()))
	return &brands.File{ContentType: "image/svg+xml", Body: data}, err
}
