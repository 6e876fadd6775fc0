package harness

import (
	"archive/zip"
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"net/http"
	"testing"
)

// Drawing returns a PNG file whose colours differ from pixel to pixel.
func Drawing(t testing.TB, width, height int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.Set(i%width, i/width, color.NRGBA{uint8(i), uint8(i / width), 90, 255})
	}
	var file bytes.Buffer
	Must(t, png.Encode(&file, img))
	return file.Bytes()
}

// Upload stores an image, and returns its path.
func (c Client) Upload(t testing.TB, file []byte) string {
	t.Helper()
	return Decode[struct{ Path string }](t, c.Call(t, http.MethodPost, "/images", bytes.NewReader(file)), http.StatusCreated).Path
}

// Unzip returns the files of a reply that is a ZIP, by name.
func (r Reply) Unzip(t testing.TB) map[string][]byte {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(r.Expect(t, http.StatusOK).Body), int64(len(r.Body)))
	Must(t, err)
	files := map[string][]byte{}
	for _, file := range archive.File {
		files[file.Name], err = fs.ReadFile(archive, file.Name)
		Must(t, err)
	}
	return files
}
