// Package qrcode draws QR codes in a design, and refuses one that would not scan.
package qrcode

import (
	"bytes"
	"image"
	"math"
	"slices"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/picture"
)

// Style is the shape of a code's modules, which are its small squares.
type Style string

// The styles.
const (
	Square  Style = "square"
	Rounded Style = "rounded"
	Dots    Style = "dots"
)

// MinContrast leaves room for dim light and for print, which both take contrast away.
const MinContrast = 4

// Design is how a code looks, apart from its logo.
type Design struct {
	Foreground, Background picture.Color
	Style                  Style
}

// Plain is black squares on white.
var Plain = Design{Foreground: picture.Black, Background: picture.White, Style: Square}

// Check refuses a design that would not scan.
func (d Design) Check() error {
	switch contrast := picture.Contrast(d.Foreground, d.Background); {
	case !slices.Contains([]Style{Square, Rounded, Dots}, d.Style):
		return fault.BadField("style", "The style must be square, rounded or dots.")
	case contrast < 1:
		return fault.New(fault.Invalid, "qr_inverted", "Many scanners cannot read a light code on a dark background. Swap the colours.")
	case contrast < MinContrast:
		return fault.New(fault.Invalid, "qr_low_contrast",
			"The colours are too close to scan: their contrast is %.1f to 1, and %d to 1 is needed. Darken the code or lighten its background.",
			math.Floor(contrast*10)/10, MinContrast)
	}
	return nil
}

// Printer draws codes in one design. It is not safe for concurrent use.
type Printer struct {
	design Design
	file   picture.Picture
	// logo is nil for none.
	logo image.Image
	// The logo at each size, and the mask of each shape, are kept for the next code.
	logos map[int]*image.NRGBA
	masks map[maskKey]*image.Alpha
}

// NewPrinter checks the design. The logo may be the zero value.
func NewPrinter(d Design, logo picture.Picture) (*Printer, error) {
	p := &Printer{design: d, file: logo, logos: map[int]*image.NRGBA{}, masks: map[maskKey]*image.Alpha{}}
	err := d.Check()
	if err == nil && logo.Name != "" {
		p.logo, _, err = image.Decode(bytes.NewReader(logo.Data))
	}
	return p, err
}
