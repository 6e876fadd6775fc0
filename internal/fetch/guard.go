package fetch

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

var (
	// special are the ranges that IANA sets aside, which hold no public server.
	special = prefixes(
		"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24",
		"192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
		"2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
		// Azure answers its own machines at this address, although it looks public.
		"168.63.129.16/32",
	)
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// An address in nat64 stands for the IPv4 address in its last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// Guard decides which addresses may be dialled: public ones, and those in the networks that it holds.
type Guard []netip.Prefix

// ParseGuard reads the addresses and networks of --outbound-allow.
func ParseGuard(allowed []string) (Guard, error) {
	var g Guard
	for _, text := range allowed {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--outbound-allow: %q is not an address or a network, such as 10.1.2.3 or 10.1.0.0/16", text)
		}
		g = append(g, network)
	}
	return g, nil
}

// Allows reports whether the address may be dialled, on any port.
func (g Guard) Allows(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(address) }
	if slices.ContainsFunc(g, holds) {
		return true
	}
	return (address.Is4() || holds(globalIPv6)) && !slices.ContainsFunc(special, holds)
}
