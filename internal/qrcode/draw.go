package qrcode

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/disintegration/imaging"

	"github.com/hoptrail/hoptrail/internal/picture"
)

// SVG returns the code as one path, so that no seams show between its modules. The logo is inside the file.
func (c *Code) SVG() []byte {
	p := c.printer
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 %[1]d %[1]d">`+
		`<rect width="%[1]d" height="%[1]d" fill="%[2]s"/><path fill="%[3]s" fill-rule="evenodd" d="`, c.width(), p.design.Background, p.design.Foreground)
	for _, t := range c.tiles() {
		fmt.Fprintf(&out, "M%.4g %d", float64(t.at.X+quietZone)+t.radii[0], t.at.Y+quietZone)
		// Each side is followed by the corner at its end.
		for i, way := range [...]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			x, y, radius := float64(way.X), float64(way.Y), t.radii[(i+1)%4]
			if length := float64(t.side) - t.radii[i] - radius; length > 0 {
				fmt.Fprintf(&out, "l%.4g %.4g", x*length, y*length)
			}
			if radius > 0 {
				fmt.Fprintf(&out, "a%[1]g %[1]g 0 0 1 %[2]g %[3]g", radius, (x-y)*radius, (x+y)*radius)
			}
		}
		out.WriteByte('z')
	}
	out.WriteString(`"/>`)
	if p.logo != nil {
		// Print programs know xlink:href better than href.
		fmt.Fprintf(&out, `<image x="%[1]d.5" y="%[1]d.5" width="%[2]d" height="%[2]d" xlink:href="data:%[3]s;base64,%[4]s"/>`,
			c.cleared.Min.X+quietZone, c.cleared.Dx()-1, picture.ContentType(p.file.Name), base64.StdEncoding.EncodeToString(p.file.Data))
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}

// PNG returns the code at a width that is rounded down, so that each module has whole pixels.
func (c *Code) PNG(pixels int) ([]byte, error) {
	if err := c.CheckWidth(pixels); err != nil {
		return nil, err
	}
	p, scale := c.printer, pixels/c.width()
	colors := map[bool]image.Image{false: image.NewUniform(p.design.Foreground), true: image.NewUniform(p.design.Background)}
	canvas := image.NewRGBA(image.Rect(0, 0, c.width()*scale, c.width()*scale))
	draw.Draw(canvas, canvas.Rect, colors[true], image.Point{}, draw.Src)
	for _, t := range c.tiles() {
		mask := p.mask(maskKey{t.shape, scale})
		at := t.at.Add(image.Pt(quietZone, quietZone)).Mul(scale)
		draw.DrawMask(canvas, mask.Rect.Add(at), colors[t.hole], image.Point{}, mask, image.Point{}, draw.Over)
	}
	if p.logo != nil {
		logo := p.logoIn((c.cleared.Dx() - 1) * scale)
		draw.Draw(canvas, logo.Rect.Add(canvas.Rect.Max.Sub(logo.Rect.Max).Div(2)), logo, image.Point{}, draw.Over)
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}

// logoIn returns the logo at the largest size that fits a square.
func (p *Printer) logoIn(side int) *image.NRGBA {
	if p.logos[side] == nil {
		// A side of 0 follows from the other.
		width, height := side, 0
		if size := p.logo.Bounds().Size(); size.Y > size.X {
			width, height = 0, side
		}
		p.logos[side] = imaging.Resize(p.logo, width, height, imaging.CatmullRom)
	}
	return p.logos[side]
}

type maskKey struct {
	shape
	scale int
}

// mask says how much of each pixel a shape covers.
func (p *Printer) mask(key maskKey) *image.Alpha {
	if mask := p.masks[key]; mask != nil {
		return mask
	}
	side := key.side * key.scale
	mask, half := image.NewAlpha(image.Rect(0, 0, side, side)), float64(side)/2
	quadrants := [2][2]int{{0, 1}, {3, 2}}
	for y := range side {
		for x := range side {
			radius := key.radii[quadrants[2*y/side][2*x/side]] * float64(key.scale)
			// These measure the pixel's middle from the centre of its corner's circle.
			dx, dy := math.Abs(float64(x)+0.5-half)-half+radius, math.Abs(float64(y)+0.5-half)-half+radius
			covered := 1.0
			if dx > 0 && dy > 0 {
				covered = min(1, max(0, radius+0.5-math.Hypot(dx, dy)))
			}
			mask.Pix[y*mask.Stride+x] = uint8(255 * covered)
		}
	}
	p.masks[key] = mask
	return mask
}
