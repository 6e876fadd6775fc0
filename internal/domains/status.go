package domains

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Status is how one host stands.
type Status struct {
	// Domain is 0 for the dashboard's host.
	Domain      int64
	Host        string
	DNS         dnscheck.Result
	CheckedAt   time.Time
	Records     []dnscheck.Record
	Certificate certs.Status
	Ownership   Ownership
	// Proof is the record that proves the domain to be the workspace's, while it is Unproven.
	Proof *dnscheck.Record
}

// Statuses returns how the workspace's domains stand, the default one first, and for the admin the dashboard's host last.
func (s *Service) Statuses(ctx context.Context, actor account.Actor) ([]Status, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	directory, err := s.directory(ctx)
	if err != nil {
		return nil, err
	}
	shown := directory.Domains(actor.Workspace)
	if actor.Admin && s.Dashboard != "" {
		shown = append(shown, link.Domain{Host: s.Dashboard})
	}
	return s.statuses(ctx, shown)
}

func (s *Service) statuses(ctx context.Context, shown []link.Domain) ([]Status, error) {
	checks, checksErr := s.checks(ctx)
	stored, storedErr := s.Store.Certificates(ctx)
	several, err := s.Store.SeveralWorkspaces(ctx)
	if err := cmp.Or(checksErr, storedErr, err); err != nil {
		return nil, err
	}
	ordered := make(map[string]certs.Stored, len(stored))
	for _, certificate := range stored {
		ordered[certificate.Host] = certificate
	}
	statuses := make([]Status, len(shown))
	for i, d := range shown {
		host := s.hostOf(d)
		check := checks[host]
		check.DNS.State = cmp.Or(check.DNS.State, dnscheck.Unchecked)
		status := Status{
			Domain: d.ID, Host: host, DNS: check.DNS, CheckedAt: check.CheckedAt, Ownership: ownership(d, check, several),
			Certificate: s.certificate(host, check, ordered[host]),
		}
		if status.Ownership != Lost {
			status.Records = dnscheck.Records(host, s.targetOf(d), check.DNS.Expected)
		}
		if status.Ownership == Unproven {
			proof, err := s.proof(ctx, d.Workspace, host)
			if err != nil {
				return nil, err
			}
			status.Proof = &proof
		}
		statuses[i] = status
	}
	return statuses, nil
}

func (s *Service) certificate(host string, check Check, stored certs.Stored) certs.Status {
	now := time.Now()
	// An API process behind a proxy has no settings for HTTPS, while the redirectors may well order certificates.
	orderedElsewhere := stored.NextOrder(time.Time{}).After(now.Add(-time.Hour))
	switch {
	case s.Base.Scheme != "https":
		return certs.Status{State: certs.None}
	case s.Own != nil:
		return certs.Describe(s.Own(), host, now)
	case s.Automatic && !certs.Orderable(host):
		return certs.Status{State: certs.None}
	case s.Automatic || orderedElsewhere:
		return stored.Status(now, check.hopeAt())
	case check.Served.State == "" || check.Served.State == certs.Valid && now.After(check.Served.ExpiresAt):
		// The proxy has probably renewed a certificate that was seen long ago.
		return certs.Status{State: certs.Proxy}
	}
	return check.Served
}

func (s *Service) directory(ctx context.Context) (*link.Directory, error) {
	all, err := s.Store.Domains(ctx)
	return link.NewDirectory(s.Base, all), err
}

func (s *Service) checks(ctx context.Context) (map[string]Check, error) {
	all, err := s.Store.DomainChecks(ctx)
	checks := make(map[string]Check, len(all))
	for _, check := range all {
		checks[check.Host] = check
	}
	return checks, err
}

// hostOf returns a domain's host without a port.
func (s *Service) hostOf(d link.Domain) string {
	if d.ID == link.DefaultDomain {
		return strings.TrimSuffix((&url.URL{Host: s.Base.Host}).Hostname(), ".")
	}
	return d.Host
}

// targetOf returns the host that a domain must lead to. The dashboard may be on another machine than the links.
func (s *Service) targetOf(d link.Domain) string {
	if d.ID == 0 {
		return d.Host
	}
	return s.hostOf(link.Domain{ID: link.DefaultDomain})
}
