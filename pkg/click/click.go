// Package click defines a click as the redirector records it, and its encoding in the spool and in Kafka.
//
// It is offered for import to programs that read the click topic. A topic may hold a click more than once: two
// events with the same Link, Time and ID are the same click.
package click

import (
	"net/netip"
	"time"
)

// Event is one redirect, before any enrichment.
type Event struct {
	// ID tells apart the clicks of one link in one millisecond.
	ID uint64
	// Time is in UTC, to the millisecond.
	Time time.Time

	Workspace int64
	Link      int64
	Domain    int64

	// Destination is where the visitor was sent, without the forwarded query.
	Destination string
	// Rule and Variant name what chose the destination, if anything did.
	Rule    string
	Variant string
	// QR is true for a scan of the link's QR code.
	QR bool
	// Head is true for a HEAD request.
	Head bool

	// IP is the client's address. It is the zero value when unknown.
	IP netip.Addr
	// UserAgent, Referrer and Language are the request's headers, cut to a limit. They may hold any bytes.
	UserAgent string
	Referrer  string
	Language  string
	// Query is the visit's raw query string, cut to a limit.
	Query string

	// Facts is empty in a record from a redirector that does not look for them.
	Facts Facts
}

// Facts is what the redirector noticed about a request, beside the headers that it keeps.
type Facts uint32

// The facts. Each is worded so that its absence claims nothing.
const (
	// NoLanguage is a request without Accept-Language.
	NoLanguage Facts = 1 << iota
	// NoFetchMode is a request that is known to have come over HTTPS, without Sec-Fetch-Mode.
	NoFetchMode
	// SignedAgent is a request with Signature-Agent.
	SignedAgent
	// Proxied is a request that a proxy passed on which is not a trusted one, so that IP is that proxy's.
	Proxied
	// Confirmed is a visitor who pressed the button or gave the password on one of the redirector's pages.
	Confirmed
)

// Has reports whether f holds any of the facts.
func (f Facts) Has(facts Facts) bool { return f&facts != 0 }
