package brands

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
)

// Image is an upload as it was kept.
type Image struct {
	Name   string `json:"name"`
	Path   string `json:"path" doc:"What a preview or a logo names. Every domain of links serves it."`
	URL    string `json:"url" doc:"The path on the default domain."`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Bytes  int    `json:"bytes"`
}

type uploadInput struct {
	Use  string `query:"use" enum:"preview,logo" default:"preview" doc:"A preview is kept at up to 1,200 pixels a side, and a logo at up to 512."`
	file io.Reader
}

// Resolve takes the body as it comes, whatever type the request gives it.
func (in *uploadInput) Resolve(ctx huma.Context) []error {
	in.file = ctx.BodyReader()
	return nil
}

// File is an answer that is an image.
type File struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition" hidden:"true"`
	Body        []byte
}

func files(types ...string) map[string]*huma.MediaType {
	content := map[string]*huma.MediaType{}
	for _, name := range types {
		content[name] = rest.File()
	}
	return content
}

func answering(op huma.Operation, types ...string) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {Description: "The file", Content: files(types...)}}
	return op
}

func (h Routes) mountImages(r *rest.Router) {
	upload := rest.Route(tag, "POST /images", http.StatusCreated, "uploadImage", "Upload an image for a preview or a logo")
	upload.Description = "The body is a PNG, JPEG, GIF or WebP file of up to 8 MB and 4096 by 4096 pixels. An image that nothing uses is removed after 7 days."
	upload.RequestBody = &huma.RequestBody{Content: files("application/octet-stream")}
	rest.Handle(r, rest.Editor, upload, h.upload)
	rest.Handle(r, rest.Report, answering(rest.Route(tag, "GET /images/{name}", http.StatusOK, "getImage", "Get an uploaded image"), "image/png", "image/jpeg"), h.image)
}

func (h Routes) upload(ctx context.Context, c rest.Caller, in *uploadInput) (*rest.Reply[Image], error) {
	file, err := io.ReadAll(io.LimitReader(in.file, picture.MaxBytes+1))
	if err != nil {
		return nil, fault.New(fault.Invalid, "damaged_image", "The upload broke off. Send the image again.")
	}
	use := brand.ForPreview
	if in.Use == "logo" {
		use = brand.ForLogo
	}
	p, err := h.Brands.Upload(ctx, c.Actor, file, use)
	path := link.ImagePath + p.Name
	return &rest.Reply[Image]{Body: Image{Name: p.Name, Path: path, URL: h.Base.String() + path, Width: p.Width, Height: p.Height, Bytes: len(p.Data)}}, err
}

func (h Routes) image(ctx context.Context, c rest.Caller, in *struct {
	Name string `path:"name"`
}) (*File, error) {
	data, err := h.Brands.Image(ctx, c.Actor, in.Name)
	return &File{ContentType: picture.ContentType(in.Name), Disposition: "inline", Body: data}, err
}
