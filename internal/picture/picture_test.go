package picture

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hoptrail/hoptrail/internal/fault"
)

func TestAPhotoIsTurnedUprightAndLosesItsMetadata(t *testing.T) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 80, 40)), nil); err != nil {
		t.Fatal(err)
	}
	// This says that the camera was turned by a quarter.
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	p, err := Prepare(slices.Insert(file.Bytes(), 2, []byte(exif)...), 20)
	if err != nil || p.Width != 10 || p.Height != 20 || bytes.Contains(p.Data, []byte("Exif")) {
		t.Fatalf("got %d by %d, %v", p.Width, p.Height, err)
	}
}

func TestAnImageThatPNGCannotShrinkIsKeptAsASmallJPEG(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 500, 500))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	p, err := Prepare(encoded(t, noise), 1200)
	if err != nil || len(p.Data) > MaxKeptBytes || ContentType(p.Name) != "image/jpeg" {
		t.Fatalf("got %s of %d bytes, %v", p.Name, len(p.Data), err)
	}
}

func encoded(t *testing.T, img image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	whole := encoded(t, image.NewGray(image.Rect(0, 0, 9, 9)))
	for code, files := range map[string][][]byte{
		"not_an_image":    {nil, []byte("<svg/>"), []byte("II*\x00 a TIFF")},
		"damaged_image":   {whole[:20], whole[:len(whole)-20]},
		"image_too_large": {make([]byte, MaxBytes+1), []byte("GIF89a\x01\x10\x00\x10\x00\x00\x00"), []byte("GIF89a\xff\xff\x01\x00\x00\x00\x00")},
	} {
		for _, file := range files {
			_, err := Prepare(file, 100)
			if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != code {
				t.Errorf("%.20q got %v, want %s", file, err, code)
			}
		}
	}
}

func TestContrastIsWCAGs(t *testing.T) {
	for text, want := range map[string]float64{"000": 21, "#777777": 4.48, "#F00": 4, "#fff": 1} {
		if c, ok := ParseColor(text); !ok || math.Abs(Contrast(c, White)-want) > 0.01 {
			t.Errorf("%s on white is %v, want %v", text, Contrast(c, White), want)
		}
	}
}
