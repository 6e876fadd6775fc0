// Package certs has the certificates of the HTTPS port: the operator's own files, or those that it orders from an
// authority by ACME and keeps in the link store. It also says how a host's certificate stands.
package certs

import (
	"context"
	"crypto/tls"
	"time"
)

// Stored is all that the link store keeps about one host.
type Stored struct {
	Host string
	// Directory is the authority that the certificate came from. Issuer and the times are empty until there is one.
	Directory          string
	Issuer             string
	RenewAt, ExpiresAt time.Time

	// TriedAt is when the last order began. Failures counts the orders since the last one that worked, and Problem says
	// why the last one failed.
	TriedAt, RetryAt time.Time
	Failures         int
	Problem          string
	// RestedAt is when the authority will have forgotten all failed orders.
	RestedAt time.Time
	// Method is the kind of challenge to try next. Empty means HTTP.
	Method string
}

// Pair is a certificate's chain and its private key, as PEM. Each new one has a higher version than any before it.
type Pair struct {
	Host       string
	Chain, Key []byte
	Version    int64
}

// Challenge is what an authority is about to ask of a host, at whichever process it reaches.
type Challenge struct{ Token, Answer string }

// Store is the link store.
type Store interface {
	Secret(ctx context.Context, name string) (string, error)
	Certificates(ctx context.Context) ([]Stored, error)
	SaveOrder(ctx context.Context, s Stored) error
	SaveCertificate(ctx context.Context, s Stored, pair Pair) error
	CertificatePairs(ctx context.Context, afterVersion int64) ([]Pair, error)
	SetChallenge(ctx context.Context, host string, c Challenge) error
	Challenge(ctx context.Context, host string) (Challenge, error)
}

// Source gives a listener its certificates.
type Source interface {
	// Config returns the settings of a listener. name turns the name that a client asks for, which may be empty, into a
	// host of the listener's, or into "".
	Config(name func(asked string) string) *tls.Config
	// Follow takes up new certificates until ctx ends.
	Follow(ctx context.Context)
}

// newConfig offers HTTP/1.1 alone. The redirector speaks nothing else, and with HTTP/2 a browser would ask for the
// dashboard on a connection that it opened for links, if one certificate covers both.
func newConfig(get func(*tls.ClientHelloInfo) (*tls.Certificate, error)) *tls.Config {
	return &tls.Config{GetCertificate: get, NextProtos: []string{"http/1.1"}, MinVersion: tls.VersionTLS12}
}
