package app

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"strings"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/link"
)

// HTTPSSettings say whether Hoptrail itself speaks TLS, and where its certificates come from.
type HTTPSSettings struct {
	Domain, AdminDomain string
	Listen              string
	CertFile, KeyFile   string
	// Directory is empty, once the settings are expanded, unless certificates are ordered.
	Email, Directory string
	Resolver         string
}

// ExpandHTTPS spells out what --domain and --admin-domain stand for, and refuses settings for HTTPS that do not fit
// together. listenGiven says whether --listen was set, and is not just its default.
func (s *Settings) ExpandHTTPS(listenGiven bool) error {
	h, a := &s.HTTPS, &s.Addresses
	if err := cmp.Or(expandDomain("--domain", h.Domain, "--base-url", &a.BaseURL), expandDomain("--admin-domain", h.AdminDomain, "--admin-url", &a.AdminURL)); err != nil {
		return err
	}
	short, own, ordered := h.Domain != "" || h.AdminDomain != "", h.CertFile != "" || h.KeyFile != "", h.Email != "" || h.Directory != ""
	if short {
		h.Listen = cmp.Or(h.Listen, ":443")
		if !listenGiven {
			a.Listen = ":80"
		}
	}
	switch {
	case h.Listen == "" && (own || ordered):
		return errors.New("a certificate needs a port: add --https-listen, or --domain")
	case h.Listen == "":
		return nil
	case own && ordered:
		return errors.New("give either --tls-cert and --tls-key, or --acme-email and --acme-directory, but not both")
	case own && (h.CertFile == "" || h.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key go together; if one file holds both, name it twice")
	case !own && !ordered && !short:
		return errors.New("--https-listen needs a certificate: give --tls-cert and --tls-key, or --acme-email to have one ordered")
	case a.BaseURL != "" && !strings.HasPrefix(strings.ToLower(a.BaseURL), "https://"):
		return fmt.Errorf("--base-url: %q must start with https://, since the links are served over HTTPS", a.BaseURL)
	case a.BaseURL == "" && (!own || short):
		return errors.New("the short links need a name for their certificate: give --domain (HOPTRAIL_SHORT_DOMAIN), or --base-url")
	case own:
		return nil
	}
	h.Directory = cmp.Or(h.Directory, certs.LetsEncrypt)
	return h.checkOrdering(a.BaseURL)
}

func (h HTTPSSettings) checkOrdering(baseURL string) error {
	if u, err := url.Parse(h.Directory); err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return fmt.Errorf("--acme-directory: %q is not an address like %s", h.Directory, certs.LetsEncrypt)
	}
	if address, err := mail.ParseAddress(h.Email); h.Email != "" && (err != nil || address.Address != h.Email) {
		return fmt.Errorf("--acme-email: %q is not an e-mail address", h.Email)
	}
	if host, err := link.CleanHost(baseURL); err == nil && !certs.Orderable(host) {
		return fmt.Errorf("no certificate can be ordered for %s: give the short links a name in DNS, or use --tls-cert", host)
	}
	return nil
}

// expandDomain sets a URL from its short form, which may have a port. A URL that is given too must name the same host.
func expandDomain(flag, domain, urlFlag string, address *string) error {
	if domain == "" {
		return nil
	}
	host, err := link.CleanHost(domain)
	if err != nil {
		return fmt.Errorf("%s: %q is not a host name such as go.example.com", flag, domain)
	}
	if *address != "" {
		if given, _ := link.CleanHost(*address); given != host || !strings.HasPrefix(*address, "https://") {
			return fmt.Errorf("%s %s stands for %s https://%s, and that is set to %s: leave one out", flag, domain, urlFlag, host, *address)
		}
		return nil
	}
	port := "443"
	if _, given, err := net.SplitHostPort(strings.Trim(domain[strings.Index(domain, "//")+1:], "/ ")); err == nil {
		port = given
	}
	*address = "https://" + strings.TrimSuffix(net.JoinHostPort(host, port), ":443")
	return nil
}
