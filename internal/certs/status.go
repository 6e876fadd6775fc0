package certs

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"strings"
	"time"
)

const probeTime = 5 * time.Second

// State is where a host's certificate stands.
type State string

// The states.
const (
	// None is for plain HTTP, and for a host that no authority could reach.
	None State = "none"
	// Proxy says that another program holds the certificate, and that it has not been looked at.
	Proxy State = "proxy"
	// Pending says that the first order has yet to end.
	Pending State = "pending"
	// Valid may come with a problem, if the renewal fails.
	Valid   State = "valid"
	Expired State = "expired"
	// Failing says that there is no certificate which a browser would accept.
	Failing State = "failing"
)

// Status is how a host's certificate stands.
type Status struct {
	State  State
	Issuer string
	// NextOrderAt is zero unless Hoptrail orders the certificate.
	ExpiresAt, NextOrderAt time.Time
	Problem                string
}

// Status describes an ordered certificate, or the orders for one. hopeAt is as in NextOrder.
func (s Stored) Status(now, hopeAt time.Time) Status {
	status := Status{State: Valid, Issuer: s.Issuer, ExpiresAt: s.ExpiresAt, NextOrderAt: s.NextOrder(hopeAt), Problem: s.Problem}
	if status.NextOrderAt.Before(now) {
		status.NextOrderAt = time.Time{}
	}
	switch {
	case s.ExpiresAt.IsZero() && s.Problem == "":
		status.State = Pending
	case s.ExpiresAt.IsZero():
		status.State = Failing
	case now.After(s.ExpiresAt):
		status.State = Expired
	}
	return status
}

// Describe says whether a certificate is good for a host at a time. It does not ask who trusts the issuer.
func Describe(leaf *x509.Certificate, host string, now time.Time) Status {
	status := Status{State: Valid, Issuer: issuerOf(leaf), ExpiresAt: leaf.NotAfter}
	switch {
	case leaf.VerifyHostname(host) != nil:
		status.State, status.Problem = Failing, fmt.Sprintf("The certificate does not cover %s.", host)
	case now.After(leaf.NotAfter):
		status.State, status.Problem = Expired, fmt.Sprintf("The certificate expired on %s.", leaf.NotAfter.Format(time.DateOnly))
	case now.Before(leaf.NotBefore):
		status.State, status.Problem = Failing, fmt.Sprintf("The certificate is not valid before %s.", leaf.NotBefore.Format(time.DateOnly))
	}
	return status
}

// Dial opens a connection.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// Probe connects to an address, and judges the certificate that it shows for a host as a browser would, by this
// machine's roots. It returns an error if no connection opens. Nothing is sent after the handshake.
func Probe(ctx context.Context, dial Dial, address, host string, now time.Time) (Status, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	raw, err := dial(ctx, "tcp", address)
	if err != nil {
		return Status{}, err
	}
	// The certificate is verified below, where a bad one can be described.
	conn := tls.Client(raw, &tls.Config{ServerName: host, InsecureSkipVerify: true})
	defer conn.Close()
	if conn.HandshakeContext(ctx) != nil {
		return Status{State: Failing, Problem: fmt.Sprintf("The server at %s shows no certificate for %s.", address, host)}, nil
	}
	chain := conn.ConnectionState().PeerCertificates
	status, intermediates := Describe(chain[0], host, now), x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(x509.VerifyOptions{Intermediates: intermediates, CurrentTime: now}); err != nil && status.State == Valid {
		status.State, status.Problem = Failing, "The certificate's issuer is not trusted, or a part of its chain is missing."
	}
	return status, nil
}

func issuerOf(leaf *x509.Certificate) string {
	name := cmp.Or(strings.Join(leaf.Issuer.Organization, ", "), leaf.Issuer.CommonName)
	return strings.ToValidUTF8(name[:min(len(name), 200)], "")
}
