package redirector

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"unsafe"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/click"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// A click keeps this many bytes of each part of the request.
const (
	maxAgent    = 1024
	maxReferrer = 1024
	maxLanguage = 128
	maxQuery    = 4096
)

// visit is one request for a link. Its strings point into the request's buffer, and are valid only until it is answered.
type visit struct {
	request *fasthttp.RequestCtx
	entry   *resolve.Entry
	// query is the whole query string, for forwarding. The event keeps only its first maxQuery bytes.
	query string
	event click.Event
	// status is the link's, or 303 after our own form, which must not be posted on to the destination.
	status int
	// repeat is true for a form that was sent before, and so is no new click.
	repeat bool
	// clickID is the signed id of the visit's click, on a link that passes it on.
	clickID string
	// path is what followed the slug, on a link that forwards it.
	path string
	// opened is true if an app asks where the link leads, and not a browser.
	opened bool
	// lockedOut is true if an app has sent no password for a link that has one. It may get only the expired URL.
	lockedOut bool
}

func newVisit(c *fasthttp.RequestCtx, entry *resolve.Entry, domain int64, config *Config) *visit {
	conn, header := c.Conn().(*connection), &c.Request.Header
	query := borrow(c.URI().QueryString())
	client, proxied := config.Proxies.Trace(conn.peer, forwardedFor(header))
	config.ProxyWatch.Saw(client, proxied)
	conn.visit = visit{request: c, entry: entry, query: query, status: entry.Status, event: click.Event{
		ID: rand.Uint64(), Workspace: entry.Workspace, Link: entry.ID, Domain: domain,
		QR: scanned(query), Head: c.IsHead(),
		IP:        client,
		UserAgent: cut(borrow(header.UserAgent()), maxAgent),
		Referrer:  cut(borrow(header.Referer()), maxReferrer),
		Language:  cut(borrow(header.PeekCanonical([]byte(fasthttp.HeaderAcceptLanguage))), maxLanguage),
		Query:     cut(query, maxQuery),
	}}
	conn.visit.noteFacts(proxied, config.Proxies.Trusts(conn.peer), conn.encrypted != nil)
	if conn.visit.pressed() {
		conn.visit.confirm()
	}
	return &conn.visit
}

// noteFacts records what later tells a browser from a program. Nothing is judged here, where every visitor would wait.
func (v *visit) noteFacts(proxied, trustedPeer, ownTLS bool) {
	e, header := &v.event, &v.request.Request.Header
	if proxied {
		e.Facts |= click.Proxied
	}
	if e.Language == "" {
		e.Facts |= click.NoLanguage
	}
	if len(header.PeekCanonical([]byte("Signature-Agent"))) > 0 {
		e.Facts |= click.SignedAgent
	}
	// Browsers send Sec-Fetch-Mode only over HTTPS. A proxy that says how the visitor came knows better than our own port.
	secure := ownTLS
	if trustedPeer {
		if proto := header.PeekCanonical([]byte(fasthttp.HeaderXForwardedProto)); len(proto) > 0 {
			secure = borrow(proto) == "https"
		}
	}
	if secure && len(header.PeekCanonical([]byte("Sec-Fetch-Mode"))) == 0 {
		e.Facts |= click.NoFetchMode
	}
}

// confirm takes the visit for a person's, who has sent the form of one of our pages. The Referer header names that page,
// so the form carries the site that the visitor came from.
func (v *visit) confirm() {
	v.event.Facts |= click.Confirmed
	v.status = fasthttp.StatusSeeOther
	v.event.Referrer = cut(borrow(v.request.PostArgs().Peek("referrer")), maxReferrer)
}

// wantsClickID reports whether the visit's click gets a signed id.
func (v *visit) wantsClickID() bool {
	return v.entry.Special != nil && (v.entry.Special.PassClickID || v.opened)
}

// locate adds to a destination what the link passes on: the path, the click's id and the query.
func (v *visit) locate(destination string) string {
	if v.path != "" {
		destination = link.AppendPath(destination, v.path)
	}
	if v.entry.Special != nil && v.entry.Special.PassClickID {
		// This comes before the visit's query, so that a visitor cannot put another click's id in its place.
		destination = link.Forward(destination, conversion.Parameter+"="+v.clickID)
	}
	if v.entry.ForwardQuery {
		destination = link.Forward(destination, v.query)
	}
	return destination
}

// ended reports whether a special link has expired, or is known to be used up.
func (v *visit) ended() bool {
	l := v.entry.Special
	return l.State(v.request.Time()) == link.Expired || l.Exhausted.Load()
}

// methodAllowed accepts GET and HEAD on any link, POST on a link with a password, and a press of the button on any link,
// since its limit may have been lifted while the page was open. A link that answers 307 or 308
// accepts any method, since those tell the client to send the same request to the destination.
func (v *visit) methodAllowed() bool {
	c, e := v.request, v.entry
	return c.IsGet() || c.IsHead() || e.Status == fasthttp.StatusTemporaryRedirect || e.Status == fasthttp.StatusPermanentRedirect ||
		(c.IsPost() && e.Special != nil && e.Special.PasswordHash != "") || v.pressed()
}

// slugOf returns the decoded path without its first slash. fasthttp's own Path merges slashes and resolves dots.
func slugOf(c *fasthttp.RequestCtx) string {
	return decoded(strings.TrimPrefix(borrow(c.URI().PathOriginal()), "/"))
}

func forwardedFor(header *fasthttp.RequestHeader) string {
	lines := header.PeekAll(fasthttp.HeaderXForwardedFor)
	if len(lines) == 1 {
		return borrow(lines[0])
	}
	return string(bytes.Join(lines, []byte(",")))
}

func scanned(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		if pair == link.QRMark+"=1" {
			return true
		}
	}
	return false
}

// prefetch reports whether a browser is only guessing that its user will follow the link.
func prefetch(header *fasthttp.RequestHeader) bool {
	for _, name := range [...]string{"Sec-Purpose", "Purpose", "X-Moz"} {
		if strings.Contains(borrow(header.PeekCanonical([]byte(name))), "prefetch") {
			return true
		}
	}
	return false
}

func cut(text string, limit int) string { return text[:min(len(text), limit)] }

// borrow views a request's bytes as a string, so that a plain redirect allocates nothing. fasthttp reuses the bytes
// when the handler returns: whatever is kept longer must be cloned.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
