package inspect

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// ranges are known by address, so they need no GeoIP file.
var ranges = []struct {
	sign     sign.Set
	networks []netip.Prefix
}{
	// Carriers and VPNs use 100.64.0.0/10 as a private range.
	{sign.NoAddress, prefixes("100.64.0.0/10")},
	// Exchange Online Protection, and Barracuda.
	{sign.MailFilter, prefixes("40.92.0.0/15 40.94.0.0/16 40.107.0.0/16 52.100.0.0/14 104.47.0.0/17 2a01:111:f400::/48 2a01:111:f403::/48 209.222.82.0/24")},
	{sign.MetaNetwork, prefixes("173.252.64.0/18")},
	// The main exits of iCloud Private Relay, at Akamai, Cloudflare and Fastly. The upper half of Akamai's 172.224.0.0/12
	// is left out, since it rents servers out there.
	{sign.SharedAddress, prefixes("172.224.0.0/13 2a02:26f7::/32 104.28.0.0/16 2a09:bac0::/29 2606:54c0::/30 140.248.0.0/16 146.75.0.0/16 2a04:4e41::/32")},
}

// operators are known by whole words of the name that a GeoIP file gives them. The first match decides.
var operators = []struct {
	sign  sign.Set
	names []string
}{
	// Akamai rents servers out under this name, and relays people under its others.
	{sign.Hosting, []string{"akamai connected cloud"}},
	{sign.SharedAddress, []string{"akamai", "cloudflare", "cloudflarenet", "fastly", "zscaler", "netskope", "iboss", "opendns"}},
	{sign.Hosting, []string{
		"microsoft", "amazon", "google llc", "google cloud", "oracle", "digitalocean", "linode", "ovh", "hetzner", "contabo",
		"vultr", "choopa", "the constant company", "leaseweb", "scaleway", "m247", "alibaba", "tencent", "huawei clouds",
		"proofpoint", "mimecast", "barracuda", "ironport", "cisco systems", "trend micro", "sophos",
	}},
}

func prefixes(list string) []netip.Prefix {
	var networks []netip.Prefix
	for text := range strings.FieldsSeq(list) {
		networks = append(networks, netip.MustParsePrefix(text))
	}
	return networks
}

// listed tells by an address's first byte whether it may lie in one of the ranges. No range is wider than that byte.
var listed = func() (first [256]bool) {
	for _, r := range ranges {
		for _, network := range r.networks {
			first[firstByte(network.Addr())] = true
		}
	}
	return first
}()

func firstByte(addr netip.Addr) byte {
	if addr.Is4() {
		return addr.As4()[0]
	}
	return addr.As16()[0]
}

func addressSigns(addr netip.Addr) sign.Set {
	addr = addr.Unmap()
	if !addr.IsGlobalUnicast() || addr.IsPrivate() {
		return sign.NoAddress
	}
	if !listed[firstByte(addr)] {
		return 0
	}
	for _, r := range ranges {
		for _, network := range r.networks {
			if network.Contains(addr) {
				return r.sign
			}
		}
	}
	return 0
}

// operatorSigns reads "MICROSOFT-CORP-MSN-AS-BLOCK" and "Microsoft Corporation" alike, and does not take
// "Amazonia Telecom" for Amazon.
func operatorSigns(operator string) sign.Set {
	words := strings.FieldsFunc(strings.ToLower(operator), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	spaced := " " + strings.Join(words, " ") + " "
	for _, o := range operators {
		if slices.ContainsFunc(o.names, func(name string) bool { return strings.Contains(spaced, " "+name+" ") }) {
			return o.sign
		}
	}
	return 0
}
