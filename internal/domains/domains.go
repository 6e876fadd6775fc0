// Package domains says whether a domain works, and what to do if it does not. It also decides whose a domain is, by a
// record in its DNS. The domains themselves belong to package link.
package domains

import (
	"context"
	"crypto/x509"
	"time"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// Check is what was last found out about a host. It is zero for one that has never been checked.
type Check struct {
	Host string
	DNS  dnscheck.Result
	// Since is when DNS came into its present state, and AskedAt when someone last asked for a check.
	CheckedAt, Since, AskedAt time.Time
	// ProvenFor is the workspace whose proof was found, or 0.
	ProvenFor int64
	// Served is the certificate that a proxy showed, if one was looked at.
	Served certs.Status
}

// hopeAt is when an order that had failed last became worth trying again.
func (c Check) hopeAt() time.Time {
	if c.DNS.State == dnscheck.OK && c.Since.After(c.AskedAt) {
		return c.Since
	}
	return c.AskedAt
}

// Store is the link store.
type Store interface {
	Secret(ctx context.Context, name string) (string, error)
	Domains(ctx context.Context) ([]link.Domain, error)
	SeveralWorkspaces(ctx context.Context) (bool, error)
	// PassDomain gives a domain another host, and registers its former host as to. It sets to's id.
	PassDomain(ctx context.Context, from link.Domain, newHost string, to *link.Domain) error
	DomainChecks(ctx context.Context) ([]Check, error)
	SaveDomainCheck(ctx context.Context, c Check) error
	Certificates(ctx context.Context) ([]certs.Stored, error)
	// ForgetHosts deletes the checks and certificates of hosts that nothing has been done about since a time.
	ForgetHosts(ctx context.Context, before time.Time) error
}

// Config is what a Service works with.
type Config struct {
	Store    Store
	Resolver *dnscheck.Resolver
	Base     link.Origin
	// Dashboard is the dashboard's host, if the HTTPS port serves it.
	Dashboard string
	// Automatic says that certificates are ordered. Own returns the operator's certificate, and is nil without one.
	Automatic bool
	Own       func() *x509.Certificate
	// Dial reaches a proxy, to look at its certificate. The address follows from a name that a user typed.
	Dial certs.Dial
}

// Service checks domains. It asks DNS only when someone tells it to, or in its jobs.
type Service struct {
	Config
	asks *throttle.Limiter[int64]
}

// NewService returns a service.
func NewService(c Config) *Service { return &Service{Config: c, asks: throttle.New[int64]()} }
