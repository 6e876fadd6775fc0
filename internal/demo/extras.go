package demo

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
)

// addExtras gives four links a setting each that changes none of their clicks: an alias, a forwarded path, an app and a preview.
func addExtras(ctx context.Context, brands *brand.Service, placements []*placement) error {
	withSlug(placements, "care").Aliases = link.Aliases{"wash"}
	withSlug(placements, "sizes").ForwardPath = true
	withSlug(placements, "gear-week-instagram").OpenApp = link.OpenApp{
		IOS:     &link.AppTarget{URL: "trails://gear-week", StoreURL: iOSStore},
		Android: &link.AppTarget{URL: "trails://gear-week", StoreURL: androidStore, Package: "com.example.trails"},
	}
	var file bytes.Buffer
	if err := png.Encode(&file, mountains()); err != nil {
		return err
	}
	picture, err := brands.Upload(ctx, maker, file.Bytes(), brand.ForPreview)
	withSlug(placements, "rain-test").Preview = link.Card{
		Title: "The 600-gram rain test", Description: "Our lightest shell, after three days of rain.", Image: link.ImagePath + picture.Name,
	}
	return err
}

// mountains draws a preview's image, so that the sample needs no file and names none on another server.
func mountains() image.Image {
	const width, height = 1200, 630
	// The sky comes first, and then the ridges from far to near.
	shades := color.Palette{
		color.RGBA{0xdc, 0xeb, 0xf0, 0xff}, color.RGBA{0x9f, 0xc1, 0xc4, 0xff}, color.RGBA{0x56, 0x8c, 0x8a, 0xff}, color.RGBA{0x1f, 0x4d, 0x48, 0xff},
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), shades)
	zigzag := func(x float64) float64 { return math.Asin(math.Sin(x)) }
	for ridge := 1; ridge < len(shades); ridge++ {
		for x := range width {
			along := float64(x)/110 + 2.3*float64(ridge)
			for y := 110 + 130*ridge + int(50*zigzag(along)+14*zigzag(2.7*along)); y < height; y++ {
				picture.SetColorIndex(x, y, uint8(ridge))
			}
		}
	}
	return picture
}
