package redirector

import (
	"context"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// serveScript answers with the script for shops' pages, which is the same on every domain.
func (r *Redirector) serveScript(c *fasthttp.RequestCtx) {
	c.SetContentType("text/javascript; charset=utf-8")
	c.Response.Header.Set(fasthttp.HeaderCacheControl, "public, max-age=3600")
	c.Response.Header.Set(fasthttp.HeaderAccessControlAllowOrigin, "*")
	c.Response.Header.Set(fasthttp.HeaderCrossOriginResourcePolicy, "cross-origin")
	c.SetBodyString(r.script)
}

// serveEvent takes the script's report. It is a form, which a page may post to another site without asking first.
func (r *Redirector) serveEvent(c *fasthttp.RequestCtx) {
	c.Response.Header.Set(fasthttp.HeaderAccessControlAllowOrigin, "*")
	if !c.IsPost() {
		c.Response.Header.Set(fasthttp.HeaderAllow, "POST")
		plainText(c, fasthttp.StatusMethodNotAllowed, "Post a form with hop_id and name.\n")
		return
	}
	form := c.PostArgs()
	if form.Has("amount") || form.Has("currency") || form.Has("customer_id") {
		plainText(c, fasthttp.StatusUnprocessableEntity, "A browser cannot report money or a customer. Report those from a server.\n")
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
	defer cancel()
	from := r.config.Proxies.Client(c.Conn().(*connection).peer, forwardedFor(&c.Request.Header))
	err := r.config.Events.Report(ctx, from, string(form.Peek(conversion.Parameter)), string(form.Peek("name")), time.Now())
	switch refusal, refused := errors.AsType[*fault.Error](err); {
	case err == nil:
		c.SetStatusCode(fasthttp.StatusNoContent)
	case !refused:
		r.unavailable(c, err)
	case refusal.Kind == fault.Throttled:
		c.Response.Header.Set(fasthttp.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
		plainText(c, fasthttp.StatusTooManyRequests, refusal.Message+"\n")
	default:
		plainText(c, fasthttp.StatusUnprocessableEntity, refusal.Message+"\n")
	}
}
