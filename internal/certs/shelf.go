package certs

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/mholt/acmez/v3"
	"github.com/mholt/acmez/v3/acme"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const storeTime = 5 * time.Second

// Shelf holds the ordered certificates in memory, so that a visitor's handshake needs no database. A handshake never
// causes an order.
type Shelf struct {
	store Store
	log   *slog.Logger
	// version is that of the newest pair that has been read.
	version int64
	// byHost maps a host to its *tls.Certificate.
	byHost sync.Map
}

// OpenShelf reads the certificates that the store has.
func OpenShelf(ctx context.Context, store Store, log *slog.Logger) (*Shelf, error) {
	s := &Shelf{store: store, log: log}
	return s, s.read(ctx)
}

// Follow implements Source.
func (s *Shelf) Follow(ctx context.Context) {
	for retry.Sleep(ctx, followEvery/2) {
		reading, cancel := context.WithTimeout(ctx, storeTime)
		if err := s.read(reading); err != nil {
			s.log.Debug("cannot look for new certificates", "error", err)
		}
		cancel()
	}
}

func (s *Shelf) read(ctx context.Context) error {
	pairs, err := s.store.CertificatePairs(ctx, s.version)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		s.version = max(s.version, pair.Version)
		if certificate, err := tls.X509KeyPair(pair.Chain, pair.Key); err == nil {
			s.byHost.Store(pair.Host, &certificate)
		} else {
			s.log.Error("a stored certificate cannot be read", "host", pair.Host, "error", err)
		}
	}
	return nil
}

// Config implements Source. The listener also answers an authority's TLS-ALPN challenge.
func (s *Shelf) Config(name func(string) string) *tls.Config {
	config := newConfig(func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		host := name(hello.ServerName)
		if slices.Equal(hello.SupportedProtos, []string{acmez.ACMETLS1Protocol}) {
			return s.challengeCertificate(hello.Context(), host)
		}
		// With no certificate and no error, the client is told that the name is not known here.
		found, _ := s.byHost.Load(host)
		certificate, _ := found.(*tls.Certificate)
		return certificate, nil
	})
	config.NextProtos = append(config.NextProtos, acmez.ACMETLS1Protocol)
	return config
}

func (s *Shelf) challengeCertificate(ctx context.Context, host string) (*tls.Certificate, error) {
	challenge := s.challenge(ctx, host)
	if challenge.Answer == "" {
		return nil, fmt.Errorf("no certificate is being ordered for %q", host)
	}
	return acmez.TLSALPN01ChallengeCert(acme.Challenge{Identifier: acme.Identifier{Type: "dns", Value: host}, KeyAuthorization: challenge.Answer})
}

// Answer returns the answer to an authority's HTTP challenge, or "" if no order is waiting for that token.
func (s *Shelf) Answer(host, token string) string {
	if challenge := s.challenge(context.Background(), host); challenge.Token == token {
		return challenge.Answer
	}
	return ""
}

func (s *Shelf) challenge(ctx context.Context, host string) Challenge {
	if host == "" {
		return Challenge{}
	}
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	challenge, err := s.store.Challenge(ctx, host)
	if err != nil {
		s.log.Debug("cannot read a challenge", "host", host, "error", err)
	}
	return challenge
}
