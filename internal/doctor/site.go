package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
)

// expiryNear is later than any automatic renewal of a certificate that lasts a month or more.
const expiryNear = 7 * 24 * time.Hour

// Site is how the outside is meant to reach an install.
type Site struct {
	Links, Dashboard link.Origin
	// Domains are the hosts that members have registered. They are dialled only through Guarded.
	Domains  []string
	Guarded  certs.Dial
	Resolver *dnscheck.Resolver
	// Orders holds the last failure to order a certificate, by host. It is nil unless Hoptrail orders them.
	Orders map[string]string
}

// Site checks the DNS and the certificate of each name, and what a proxy makes of a visit.
func (r *Report) Site(ctx context.Context, s Site) {
	dial := (&net.Dialer{Timeout: askTime}).DialContext
	linksHost := hostname(s.Links)
	if address, reached := r.origin(ctx, s, s.Links, linksHost, dial); reached {
		r.proxy(ctx, s.Links, address)
	}
	if s.Dashboard.Scheme == "https" || hostname(s.Dashboard) != linksHost {
		r.origin(ctx, s, s.Dashboard, hostname(s.Dashboard), dial)
	}
	for _, host := range s.Domains {
		r.origin(ctx, s, link.Origin{Scheme: s.Links.Scheme, Host: net.JoinHostPort(host, port(s.Links))}, linksHost, s.Guarded)
	}
}

// origin checks one name, which must lead where target does. It returns the name's address, and whether a browser would get through.
func (r *Report) origin(ctx context.Context, s Site, o link.Origin, target string, dial certs.Dial) (address string, reached bool) {
	host := hostname(o)
	found := s.Resolver.Check(ctx, host, target)
	if found.State != dnscheck.OK {
		r.Fail("DNS", found.Problem, mendDNS(host, target, found))
		return "", false
	}
	r.OK("DNS", "%s leads to %s.", host, dnscheck.List(found.Addresses))
	address = net.JoinHostPort(found.Addresses[0].String(), port(o))
	if o.Scheme != "https" {
		if !found.Addresses[0].IsLoopback() && host == target {
			r.Warn("Certificate", o.String()+" is not encrypted.", "Start Hoptrail with --domain and --admin-domain, or put it behind a proxy with TLS.")
		}
		return address, true
	}
	mend := "Install a good certificate for that name, with its whole chain, in the proxy or in the file of --tls-cert."
	if s.Orders != nil {
		mend = strings.TrimSpace("Open ports 80 and 443 to the internet, and Hoptrail orders one by itself. " + s.Orders[host])
	}
	status, err := certs.Probe(ctx, dial, address, host, time.Now())
	switch {
	case errors.Is(err, fetch.ErrRefused):
		r.Warn("Certificate", fmt.Sprintf("That of %s was not looked at, since %s is a private address.", host, address), "Name its network in --outbound-allow.")
	case err != nil:
		r.Fail("Certificate", fmt.Sprintf("Nothing answers for %s at %s.", host, address), mendUnreached)
	case status.State != certs.Valid:
		r.Fail("Certificate", host+": "+status.Problem, mend)
	case s.Orders[host] != "" || s.Orders == nil && time.Until(status.ExpiresAt) < expiryNear:
		r.Warn("Certificate", fmt.Sprintf("That of %s has not been renewed, and ends on %s.", host, status.ExpiresAt.Format(time.DateOnly)), mend)
	default:
		r.OK("Certificate", "%s has one from %s, good until %s.", host, status.Issuer, status.ExpiresAt.Format(time.DateOnly))
	}
	r.otherAddresses(ctx, o, found.Addresses[1:], status.State, dial)
	return address, err == nil && status.State == certs.Valid
}

// otherAddresses looks for a record that was left behind, as an AAAA record often is. Authorities and phones prefer that one.
// It only warns, since this machine may have no way to the address that visitors have.
func (r *Report) otherAddresses(ctx context.Context, o link.Origin, others []netip.Addr, first certs.State, dial certs.Dial) {
	for _, other := range others {
		status, err := certs.Probe(ctx, dial, net.JoinHostPort(other.String(), port(o)), hostname(o), time.Now())
		if !errors.Is(err, fetch.ErrRefused) && status.State != first && status.State != certs.Valid {
			r.Warn("DNS", fmt.Sprintf("%s also leads to %s, which does not answer as its first address does.", hostname(o), other),
				"Remove that record, unless the address is this server's and works from outside.")
		}
	}
}

const mendUnreached = "Start Hoptrail and any proxy, and open the port in the firewall. Some networks do not let a machine reach its own public address: then try from outside."

func mendDNS(host, target string, found dnscheck.Result) string {
	if found.State == dnscheck.Failed {
		return "Mend the names above first. If they are right, check this machine's resolver, or name another with --dns-resolver."
	}
	var records []string
	for _, record := range dnscheck.Records(host, target, found.Expected) {
		records = append(records, fmt.Sprintf("%s %s %s", record.Name, record.Type, cmp.Or(record.Value, "(this server's public address)")))
	}
	return "In DNS, give it only: " + strings.Join(records, ", ")
}

func hostname(o link.Origin) string { return (&url.URL{Host: o.Host}).Hostname() }

func port(o link.Origin) string {
	if given := (&url.URL{Host: o.Host}).Port(); given != "" {
		return given
	} else if o.Scheme == "https" {
		return "443"
	}
	return "80"
}
