package redirector

import (
	"context"
	"net"
	"net/url"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
)

const challengePath = ".well-known/acme-challenge/"

// HTTPS is the port on which the redirector itself speaks TLS.
type HTTPS struct {
	Listener net.Listener
	// Open returns the plain text of an accepted connection, without waiting for the client.
	Open func(net.Conn) net.Conn
	// Dashboard is where plain requests for the dashboard's host are sent. It is zero unless that host is on HTTPS.
	Dashboard link.Origin
	// Answer returns the answer to a certificate authority's challenge, or "". It is nil if no certificates are ordered.
	Answer func(host, token string) string
}

// ServeHTTPS is Serve with the links on an HTTPS port, to which the plain listener sends its visitors on. It closes
// both listeners.
func (r *Redirector) ServeHTTPS(ctx context.Context, plain net.Listener, https HTTPS) error {
	return r.serve(ctx,
		port{listener: plain, handler: func(c *fasthttp.RequestCtx) { r.sendOn(c, &https) }},
		port{listener: https.Listener, open: https.Open, handler: r.handle},
	)
}

// Host returns a name as its domain has it, if that is the default domain or a registered one, and else "".
func (r *Redirector) Host(name string) string {
	if _, known := r.links.Domains().Lookup(name); known {
		return hostname(name)
	}
	return ""
}

// sendOn answers the plain port. It records nothing, since the click is counted when it arrives over HTTPS.
func (r *Redirector) sendOn(c *fasthttp.RequestCtx, https *HTTPS) {
	path, host := slugOf(c), hostname(string(c.Host()))
	domain, known := r.links.Domains().Lookup(host)
	to, _ := strings.CutSuffix(r.config.Base.ShortURL(domain, ""), "/")
	if https.Dashboard.Host != "" && host == hostname(https.Dashboard.Host) {
		to, known = https.Dashboard.String(), true
	}
	token, challenged := strings.CutPrefix(path, challengePath)
	switch {
	case challenged:
		// The dashboard's host may be known only to the API's processes, so the store decides.
		if answer := https.answer(host, token); answer != "" {
			plainText(c, fasthttp.StatusOK, answer)
		} else {
			plainText(c, fasthttp.StatusNotFound, "")
		}
	case link.IsFilePath(path) && r.serveFile(c, path):
		// Those who fetch these files follow no redirect.
	case path == ".health" || path == ".tls" || r.secureAtProxy(c):
		r.handle(c)
		return
	case c.IsGet() || c.IsHead():
		redirect(c, to+pathAndQuery(c), fasthttp.StatusMovedPermanently)
	default:
		redirect(c, to+pathAndQuery(c), fasthttp.StatusPermanentRedirect)
	}
	if !known {
		// The host may be registered in a moment, and then leads elsewhere.
		c.Response.Header.Set(fasthttp.HeaderCacheControl, "no-store")
	}
	r.metrics.answered(c.Response.StatusCode())
}

func (h *HTTPS) answer(host, token string) string {
	if h.Answer == nil {
		return ""
	}
	return h.Answer(host, token)
}

// secureAtProxy reports whether a trusted proxy took the request over HTTPS. Sending that on would make a loop.
func (r *Redirector) secureAtProxy(c *fasthttp.RequestCtx) bool {
	return r.config.Proxies.Trusts(c.Conn().(*connection).peer) && borrow(c.Request.Header.Peek(fasthttp.HeaderXForwardedProto)) == "https"
}

// pathAndQuery returns them as they were sent. The result starts with a slash, so it cannot change the host before it.
func pathAndQuery(c *fasthttp.RequestCtx) string {
	target := "/" + strings.TrimPrefix(string(c.URI().PathOriginal()), "/")
	if query := c.URI().QueryString(); len(query) > 0 {
		target += "?" + string(query)
	}
	return target
}

func hostname(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}
