package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"

	"github.com/valyala/fasthttp"
)

// The pages of a link that opens an app: the one that tries it, and those that WeChat gets in its place.
var (
	OpenApp              = Kind{status: fasthttp.StatusOK, name: "app"}
	UseBrowser           = Kind{status: fasthttp.StatusOK, name: "use_browser", asks: aPress}
	UseBrowserOrPassword = Kind{status: fasthttp.StatusOK, name: "use_browser", asks: aPassword}
)

//go:embed opening.js
var openingScript string

var openingDigest = sha256.Sum256([]byte(openingScript))

// openingStyle leaves the page one button, and makes plain links of the other ways on.
const openingStyle = `<style>main a.other{margin-top:4px;border:0;color:var(--soft);font-weight:400;text-decoration:underline}</style>`

// WriteOpening writes a page whose first link opens an app, and whose second is followed if none opens. With now, it
// does not wait for a tap. The links work without the script too.
func (p Page) WriteOpening(c *fasthttp.RequestCtx, now bool) {
	p.Write(c)
	script := "<script>"
	if now {
		script = "<script data-now>"
	}
	body := bytes.Replace(c.Response.Body(), []byte("</head>"), []byte(openingStyle+"</head>"), 1)
	c.SetBody(bytes.Replace(body, []byte("</main>"), []byte("</main>"+script+openingScript+"</script>"), 1))
	header := &c.Response.Header
	policy := string(header.Peek(fasthttp.HeaderContentSecurityPolicy))
	header.Set(fasthttp.HeaderContentSecurityPolicy, policy+"; script-src 'sha256-"+base64.StdEncoding.EncodeToString(openingDigest[:])+"'")
}
