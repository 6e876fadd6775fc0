// Package picture checks an uploaded image, and writes it anew in a size that is cheap to keep and to serve.
//
// Only pixels are carried over, so a photo loses the place where it was taken, and no other content can pass for an image.
package picture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"image"
	"image/color"
	_ "image/gif" // An upload may be a GIF.
	"image/jpeg"
	"image/png"
	"slices"
	"strings"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // An upload may be a WebP.

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// MaxBytes bounds an upload.
	MaxBytes = 8 << 20
	// MaxPixels does too, since a small file can hold many pixels, and each takes memory to read.
	MaxPixels = 4096 * 4096
	// MaxKeptBytes is the most that every chat accepts in a preview.
	MaxKeptBytes = 600_000
	// maxSide keeps a long, thin image from costing far more than its pixels.
	maxSide = 16384
)

var formats = []string{"png", "jpeg", "gif", "webp"}

// Picture is an image as it is kept.
type Picture struct {
	// Name is a hash of the data, with .png or .jpg after it.
	Name          string
	Data          []byte
	Width, Height int
}

// ContentType returns the media type of a Picture's name.
func ContentType(name string) string {
	if strings.HasSuffix(name, ".png") {
		return "image/png"
	}
	return "image/jpeg"
}

// Prepare returns a file's image upright, and with no side longer than side.
func Prepare(file []byte, side int) (Picture, error) {
	if len(file) > MaxBytes {
		return Picture{}, fault.New(fault.TooLarge, "image_too_large", "An image can be at most %d MB.", MaxBytes>>20)
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if !slices.Contains(formats, format) {
		return Picture{}, fault.New(fault.Invalid, "not_an_image", "The file is not a PNG, JPEG, GIF or WebP image. Save an SVG or HEIC as a PNG or JPEG first.")
	}
	damaged := fault.New(fault.Invalid, "damaged_image", "The image is damaged, cut short or an animated WebP. Save it again as a PNG or JPEG.")
	if err != nil || min(size.Width, size.Height) < 1 {
		return Picture{}, damaged
	}
	if max(size.Width, size.Height) > maxSide || size.Width*size.Height > MaxPixels {
		return Picture{}, fault.New(fault.TooLarge, "image_too_large",
			"The image is %d by %d pixels. The limit is as many as in 4096 by 4096, and %d on a side.", size.Width, size.Height, maxSide)
	}
	decoded, err := imaging.Decode(bytes.NewReader(file), imaging.AutoOrientation(true))
	if err != nil {
		return Picture{}, damaged
	}
	fitted := imaging.Fit(decoded, side, side, imaging.CatmullRom)
	data, extension, err := encode(fitted, format == "jpeg")
	sum := sha256.Sum256(data)
	return Picture{Name: hex.EncodeToString(sum[:16]) + extension, Data: data, Width: fitted.Rect.Dx(), Height: fitted.Rect.Dy()}, err
}

// encode prefers PNG, which keeps a drawing's edges and transparency, unless the image is a photo or too large that way.
func encode(img *image.NRGBA, photo bool) (data []byte, extension string, err error) {
	var out bytes.Buffer
	if !photo {
		if err := png.Encode(&out, img); err != nil || out.Len() <= MaxKeptBytes {
			return out.Bytes(), ".png", err
		}
	}
	flat := imaging.Overlay(imaging.New(img.Rect.Dx(), img.Rect.Dy(), color.White), img, image.Point{}, 1)
	for quality := 88; ; quality /= 2 {
		out.Reset()
		if err := jpeg.Encode(&out, flat, &jpeg.Options{Quality: quality}); err != nil || out.Len() <= MaxKeptBytes || quality == 1 {
			return out.Bytes(), ".jpg", err
		}
	}
}
