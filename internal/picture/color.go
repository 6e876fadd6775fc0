package picture

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"math"
	"strings"
)

// Color is an opaque sRGB colour.
type Color [3]byte

// The ends of the scale.
var (
	Black = Color{}
	White = Color{255, 255, 255}
)

// ParseColor reads a colour such as #0a7d55 or #0a5. The # may be missing.
func ParseColor(text string) (Color, bool) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != 3 {
		return Color{}, false
	}
	return Color(channels), true
}

func (c Color) String() string { return fmt.Sprintf("#%x", c[:]) }

// RGBA implements color.Color.
func (c Color) RGBA() (r, g, b, a uint32) { return color.RGBA{c[0], c[1], c[2], 255}.RGBA() }

// Contrast returns WCAG's ratio, which is at most 21. It is below 1 if dark is the lighter colour.
func Contrast(dark, light Color) float64 {
	return (light.luminance() + 0.05) / (dark.luminance() + 0.05)
}

// Ink returns black or white, whichever is easier to read on the colour.
func (c Color) Ink() Color {
	if Contrast(Black, c) > Contrast(c, White) {
		return Black
	}
	return White
}

func (c Color) luminance() (sum float64) {
	for i, weight := range [...]float64{0.2126, 0.7152, 0.0722} {
		if v := float64(c[i]) / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}
