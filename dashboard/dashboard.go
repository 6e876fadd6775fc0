// Package dashboard serves the built web app from inside the binary.
package dashboard

import (
	"bytes"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed all:dist
var built embed.FS

// draft, set through the linker, names a folder to serve in place of the embedded build. See README.md.
var draft string

// The nonce is for the one style element that locks scrolling behind a dialog. Scripts get none.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonceMark + "'; img-src 'self'; " +
	"font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// nonceMark is what the build leaves in index.html wherever the nonce goes.
const nonceMark = "CSP_NONCE"

// Handler serves the dashboard's files, and its one page at every other path.
func Handler() http.Handler {
	files, _ := fs.Sub(built, "dist") // It fails only for a malformed name.
	if draft != "" {
		files = os.DirFS(draft)
	}
	return gzhttp.GzipHandler(site{files})
}

type site struct{ files fs.FS }

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}
	nonce := rand.Text()
	header.Set("Content-Security-Policy", strings.Replace(policy, nonceMark, nonce, 1))
	header.Set("X-Content-Type-Options", "nosniff")
	// Set-up links, invitations and shared reports hold a secret in their address.
	header.Set("Referrer-Policy", "same-origin")

	name := strings.TrimPrefix(path.Clean(r.URL.Path), "/")
	// These files have a hash of their content in their name.
	hashed := strings.HasPrefix(name, "assets/")
	switch info, err := fs.Stat(s.files, name); {
	case err == nil && !info.IsDir() && name != "index.html":
		header.Set("Cache-Control", "public, max-age=3600")
		if hashed {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		http.ServeFileFS(w, r, s.files, name) //nolint:gosec // An fs.FS refuses names that leave it.
	case hashed:
		http.NotFound(w, r)
	default:
		s.servePage(w, nonce)
	}
}

func (s site) servePage(w http.ResponseWriter, nonce string) {
	page, err := fs.ReadFile(s.files, "index.html")
	if err != nil {
		http.Error(w, "the dashboard is not built", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(bytes.ReplaceAll(page, []byte(nonceMark), []byte(nonce))) // It fails only when the client has gone.
}
