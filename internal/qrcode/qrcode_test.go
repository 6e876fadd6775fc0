package qrcode

import (
	"image"
	"image/color"
	"strings"
	"testing"

	qr "github.com/piglig/go-qr"
)

// A logo can do no worse than to make every module beneath it wrong.
func TestACodeOfAnyLengthScansUnderTheWorstLogo(t *testing.T) {
	p := &Printer{design: Plain, logo: image.Black}
	for length := 1; length < 1200; length += 4 + length/12 {
		text := strings.Repeat("go.example/a", 100)[:length]
		code, err := p.Encode(text)
		if err != nil {
			t.Fatal(err)
		}
		const scale = 2
		img := image.NewGray(image.Rect(0, 0, code.width()*scale, code.width()*scale))
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() {
				if at := image.Pt(x/scale-quietZone, y/scale-quietZone); code.modules.Module(at.X, at.Y) == at.In(code.cleared) {
					img.SetGray(x, y, color.Gray{Y: 255})
				}
			}
		}
		if got, err := qr.Decode(img); got != text {
			t.Errorf("%d bytes do not scan: %v", length, err)
		}
	}
}
