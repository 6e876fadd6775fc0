package redirector

import (
	"strings"

	"github.com/valyala/fasthttp"
)

// serveFile answers with one of the domain's verification files, and reports false if it has none at the path.
func (r *Redirector) serveFile(c *fasthttp.RequestCtx, path string) bool {
	if !c.IsGet() && !c.IsHead() {
		return false
	}
	domain, _ := r.links.Domains().Lookup(borrow(c.Host()))
	files, err := r.links.Files(domain.ID)
	if err != nil {
		// A 404 would tell Apple and Google that the domain has given up its app.
		r.unavailable(c, err)
		return true
	}
	content, found := files[path]
	if !found {
		return false
	}
	plainText(c, fasthttp.StatusOK, content)
	if !strings.HasSuffix(path, ".txt") {
		c.SetContentType(jsonType)
	}
	c.Response.Header.Set(fasthttp.HeaderXContentTypeOptions, "nosniff")
	return true
}
