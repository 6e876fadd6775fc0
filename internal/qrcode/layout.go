package qrcode

import (
	"image"
	"slices"

	qr "github.com/piglig/go-qr"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// quietZone is the margin that the QR standard asks for, in modules.
	quietZone = 4
	// eyeSize is the side of the three large squares by which a scanner finds the code.
	eyeSize = 7
	// logoShare is how much of the code's width is cleared for a logo. That is 9% of its area, and the code can lose 30%.
	logoShare = 0.3
	// minLogoVersion makes a code wide enough for a logo to stay clear of the parts that have no error correction.
	minLogoVersion = 4
	// minScale is the fewest pixels in which a module keeps a round shape.
	minScale = 4
)

// tile is a square with rounded corners. Its measures are in modules.
type tile struct {
	at image.Point
	shape
	// hole is cut out of the tile before it.
	hole bool
}

// shape has its radii clockwise from the top left.
type shape struct {
	side  int
	radii [4]float64
}

// Code is a QR code that is ready to draw.
type Code struct {
	printer *Printer
	modules *qr.QrCode
	// cleared is the square that is left to the logo, if there is one.
	cleared image.Rectangle
}

// Encode returns the code of a text.
func (p *Printer) Encode(text string) (*Code, error) {
	level, version := qr.Medium, qr.MinVersion
	if p.logo != nil {
		level, version = qr.High, minLogoVersion
	}
	segments, err := qr.MakeSegments(text)
	if err != nil {
		return nil, err
	}
	const bestMask = -1
	modules, err := qr.EncodeSegments(segments, level, version, qr.MaxVersion, bestMask, true)
	if err != nil {
		return nil, fault.New(fault.Conflict, "too_long_for_qr", "The short URL is too long for a QR code in this design. Choose a shorter slug.")
	}
	code := &Code{printer: p, modules: modules}
	if size := modules.Size(); p.logo != nil {
		margin := int(float64(size)*(1-logoShare)/2) + 1
		code.cleared = image.Rect(margin, margin, size-margin, size-margin)
	}
	return code, nil
}

func (c *Code) width() int { return c.modules.Size() + 2*quietZone }

// CheckWidth refuses a PNG's width at which the code would not scan.
func (c *Code) CheckWidth(pixels int) error {
	if least := c.width() * minScale; pixels < least {
		return fault.New(fault.Invalid, "qr_too_small", "A code in this design would not scan at %d pixels. It needs at least %d.", pixels, least)
	}
	return nil
}

func (c *Code) tiles() []tile {
	style, size := c.printer.design.Style, c.modules.Size()
	corners := []image.Point{{0, 0}, {size - eyeSize, 0}, {0, size - eyeSize}}
	var tiles []tile
	for _, corner := range corners {
		for ring, radius := range [...]float64{2, 1.2, 0.8} {
			if style == Square {
				radius = 0
			}
			tiles = append(tiles, tile{corner.Add(image.Pt(ring, ring)), shape{eyeSize - 2*ring, [4]float64{radius, radius, radius, radius}}, ring == 1})
		}
	}
	dark := func(x, y int) bool { return c.modules.Module(x, y) && !image.Pt(x, y).In(c.cleared) }
	for y := range size {
		for x := range size {
			at := image.Pt(x, y)
			inEye := func(corner image.Point) bool { return at.Sub(corner).In(image.Rect(0, 0, eyeSize, eyeSize)) }
			if !dark(x, y) || slices.ContainsFunc(corners, inEye) {
				continue
			}
			module := tile{at: at, shape: shape{side: 1}}
			for i, toward := range [...]image.Point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
				if style == Dots || style == Rounded && !dark(x+toward.X, y) && !dark(x, y+toward.Y) {
					module.radii[i] = 0.5
				}
			}
			tiles = append(tiles, module)
		}
	}
	return tiles
}
