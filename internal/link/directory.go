package link

import (
	"net/netip"
	"net/url"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Directory is the list of domains at one moment.
type Directory struct {
	Base     Origin
	byID     map[int64]Domain
	byHost   map[string]Domain
	baseName string
}

// NewDirectory indexes the domains.
func NewDirectory(base Origin, domains []Domain) *Directory {
	d := &Directory{Base: base, byID: map[int64]Domain{}, byHost: map[string]Domain{}, baseName: hostname(base.Host)}
	for _, domain := range domains {
		d.byID[domain.ID] = domain
		if !domain.Removed && domain.ID != DefaultDomain {
			d.byHost[domain.Host] = domain
		}
	}
	return d
}

// Domain returns the domain with an id, even if it was removed.
func (d *Directory) Domain(id int64) Domain { return d.byID[id] }

// Host returns the name under which a domain is shown.
func (d *Directory) Host(id int64) string { return d.Base.HostOf(d.byID[id]) }

// ShortURL returns the URL of an address.
func (d *Directory) ShortURL(a Address) string { return d.Base.ShortURL(d.byID[a.Domain], a.Slug) }

// Lookup returns the domain of a Host header, and whether it is registered or the base URL's. Any other host gets the
// default domain.
func (d *Directory) Lookup(host string) (Domain, bool) {
	name := hostname(host)
	if domain, ok := d.byHost[name]; ok {
		return domain, true
	}
	return d.byID[DefaultDomain], name == d.baseName
}

// Usable returns the domain that someone typed, if the workspace may make links on it. No name means the default domain.
func (d *Directory) Usable(workspace int64, name string) (Domain, error) {
	if name == "" {
		return d.byID[DefaultDomain], nil
	}
	if host, err := CleanHost(name); err == nil {
		if domain, known := d.Lookup(host); known && (domain.ID == DefaultDomain || domain.Workspace == workspace) {
			return domain, nil
		}
	}
	return Domain{}, fault.BadField("domain", "The domain %.100q is not registered in this workspace.", name)
}

// Locate returns the address that a short URL stands for, and whether its host is one of ours. The scheme may be missing.
func (d *Directory) Locate(shortURL string) (Address, bool) {
	if !strings.Contains(shortURL, "://") {
		shortURL = "https://" + shortURL
	}
	u, err := url.Parse(shortURL)
	if err != nil {
		return Address{}, false
	}
	host, err := CleanHost(u.Host)
	domain, known := d.Lookup(host)
	return Address{Domain: domain.ID, Slug: strings.TrimPrefix(u.Path, "/")}, known && err == nil
}

// serves reports whether a web address would reach the redirector.
func (d *Directory) serves(u *whatwg.Url) bool {
	base := url.URL{Host: d.Base.Host}
	domain, known := d.Lookup(u.Hostname())
	if u.Port() == base.Port() {
		return known || (loopback(u.Hostname()) && loopback(base.Hostname()))
	}
	return u.Port() == "" && domain.ID != DefaultDomain
}

// CleanHost returns the lower-case ASCII host of a domain as someone typed it, with or without a scheme or port.
func CleanHost(typed string) (string, error) {
	name := strings.TrimSpace(typed)
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = rest
	}
	name = hostname(strings.TrimSuffix(name, "/"))
	if _, err := netip.ParseAddr(name); err == nil {
		return name, nil
	}
	host, err := idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true)).ToASCII(name)
	if err != nil {
		return "", fault.BadField("host", "%.100q is not a host name such as go.example.com.", typed)
	}
	return host, nil
}

// hostname removes the port, brackets, final dot and letter case of a host.
func hostname(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

func loopback(host string) bool {
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "localhost" || (err == nil && addr.IsLoopback())
}
