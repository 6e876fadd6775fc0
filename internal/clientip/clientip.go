// Package clientip finds the address of the client behind trusted proxies.
package clientip

import (
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose X-Forwarded-For header is believed.
type Proxies []netip.Prefix

// Trusts reports whether addr is a trusted proxy.
func (p Proxies) Trusts(addr netip.Addr) bool {
	addr = plain(addr)
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(addr) })
}

// Client returns the nearest address that is not a trusted proxy. forwardedFor is every X-Forwarded-For line of the
// request, joined by commas. Entries further left were written by the client and prove nothing.
func (p Proxies) Client(peer netip.Addr, forwardedFor string) netip.Addr {
	client, _ := p.Trace(peer, forwardedFor)
	return client
}

// Trace is Client, and also reports whether that address claims to pass the request on for another.
func (p Proxies) Trace(peer netip.Addr, forwardedFor string) (client netip.Addr, proxied bool) {
	client = plain(peer)
	for forwardedFor != "" && p.Trusts(client) {
		comma := strings.LastIndexByte(forwardedFor, ',')
		entry := strings.TrimSpace(forwardedFor[comma+1:])
		forwardedFor = forwardedFor[:max(comma, 0)]
		if entry == "" {
			continue
		}
		next, ok := Parse(entry)
		if !ok {
			break
		}
		client = next
	}
	return client, forwardedFor != ""
}

// Parse reads an address in any of the ways that proxies write one: with a port, brackets, quotes or a zone, or as
// IPv4 inside IPv6.
func Parse(text string) (netip.Addr, bool) {
	text = strings.Trim(text, `"`)
	if addr, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		return plain(addr), true
	}
	withPort, err := netip.ParseAddrPort(text)
	return plain(withPort.Addr()), err == nil
}

func plain(addr netip.Addr) netip.Addr { return addr.Unmap().WithZone("") }
