package fetch

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// MaxURL is the length of the longest URL that Check accepts, in bytes.
	MaxURL     = 2048
	lookUpTime = 2 * time.Second
)

// Check judges a URL as it is typed, so that the user hears at once that it will never be dialled. It returns the URL
// to keep, or a fault about the field. It connects to nothing, and accepts a name that does not resolve yet.
func (c *Client) Check(ctx context.Context, field, typed string) (string, error) {
	// A browser's parser turns 127.1 and 0x7f000001 into the address that they mean.
	var target *url.URL
	parsed, err := whatwg.Parse(strings.TrimSpace(typed))
	if err == nil {
		target, err = url.Parse(parsed.Href(true))
	}
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		return "", fault.BadField(field, "Give a whole address that starts with https:// or http://.")
	}
	if len(target.String()) > MaxURL {
		return "", fault.BadField(field, "An address can be at most %d bytes long.", MaxURL)
	}
	if found := c.addresses(ctx, target.Hostname()); len(found) > 0 && !slices.ContainsFunc(found, c.guard.Allows) {
		refusal := fault.New(fault.Invalid, "private_address",
			"%s is not a public address. Whoever runs this Hoptrail can allow it with --outbound-allow.", target.Hostname())
		refusal.Field = field
		return "", refusal
	}
	return target.String(), nil
}

// addresses returns what a host stands for, or nothing if that is not known.
func (c *Client) addresses(ctx context.Context, host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	if strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	found, _ := c.lookUp(ctx, "ip", host)
	return found
}
