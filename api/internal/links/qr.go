package links

import (
	"context"
	"mime"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	qr "github.com/piglig/go-qr"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// quietZone is the margin that the QR standard asks for, in modules.
const quietZone = 4

type qrInput struct {
	ByID
	Format   string `query:"format" enum:"svg,png" default:"svg"`
	Size     int    `query:"size" minimum:"64" maximum:"4096" default:"1024" doc:"A PNG's width in pixels, rounded down so that its squares stay sharp."`
	Download bool   `query:"download" doc:"Have the browser save the image."`
}

type qrOutput struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition" hidden:"true"`
	Body        []byte
}

func withImages(op huma.Operation) huma.Operation {
	file := rest.File()
	op.Description = "The code holds the short URL with hop_qr=1, so that its scans can be told from other clicks."
	op.Responses = map[string]*huma.Response{"200": {Description: "The image", Content: map[string]*huma.MediaType{"image/svg+xml": file, "image/png": file}}}
	return op
}

func (h Routes) qr(ctx context.Context, c rest.Caller, in *qrInput) (*qrOutput, error) {
	shown, err := h.get(ctx, c, &in.ByID)
	if err != nil {
		return nil, err
	}
	code, err := qr.EncodeText(shown.Body.ShortURL+"?"+link.QRMark+"=1", qr.Medium)
	if err != nil {
		return nil, fault.New(fault.Conflict, "too_long_for_qr", "The short URL is too long for a QR code. Choose a shorter slug.")
	}

	disposition := "inline"
	if in.Download {
		disposition = "attachment"
	}
	name := strings.ReplaceAll(shown.Body.Slug, "/", "-") + "." + in.Format
	out := &qrOutput{Disposition: mime.FormatMediaType(disposition, map[string]string{"filename": name})}
	if in.Format == "png" {
		out.ContentType = "image/png"
		out.Body, err = code.ToPNGBytes(qr.NewQrCodeImgConfig(max(1, in.Size/(code.Size()+2*quietZone)), quietZone))
	} else {
		out.ContentType = "image/svg+xml"
		out.Body, err = code.ToSVGBytes(qr.NewQrCodeImgConfig(1, quietZone, qr.WithOptimalSVG()))
	}
	return out, err
}
