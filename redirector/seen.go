package redirector

import (
	"encoding/json"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/clientip"
)

// serveSeen tells callers how their own request arrived.
func (r *Redirector) serveSeen(c *fasthttp.RequestCtx) {
	conn, forwarded := c.Conn().(*connection), forwardedFor(&c.Request.Header)
	seen := clientip.Seen{
		Host: string(c.Host()), TLS: conn.encrypted != nil, Forwarded: forwarded != "", Proto: string(c.Request.Header.Peek(fasthttp.HeaderXForwardedProto)),
	}
	if client, proxied := r.config.Proxies.Trace(conn.peer, forwarded); proxied {
		seen.Undeclared = client.String()
	}
	body, _ := json.Marshal(seen) // Text and flags always encode.
	plainText(c, fasthttp.StatusOK, string(body))
	c.SetContentType("application/json")
}
