package link

import (
	"net/url"
	"strings"
)

// Origin is the base URL, from which the short URLs of all domains follow.
type Origin struct {
	Scheme string
	// Host is the default domain, with its port if it has one.
	Host string
}

func (o Origin) String() string { return o.Scheme + "://" + o.Host }

// HostOf returns the name under which a domain is shown.
func (o Origin) HostOf(d Domain) string {
	if d.ID == DefaultDomain {
		return o.Host
	}
	return d.Host
}

// ShortURL returns the address of a slug. Every domain reaches the same listener, so it has the base URL's scheme and port.
func (o Origin) ShortURL(d Domain, slug string) string {
	short := url.URL{Scheme: o.Scheme, Host: o.Host, Path: "/" + slug}
	if d.ID != DefaultDomain {
		short.Host = strings.TrimSuffix(d.Host+":"+short.Port(), ":")
	}
	return short.String()
}
