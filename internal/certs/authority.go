package certs

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/mholt/acmez/v3"
	"github.com/mholt/acmez/v3/acme"
)

// LetsEncrypt is the directory of the default authority.
const LetsEncrypt = "https://acme-v02.api.letsencrypt.org/directory"

// Authority orders certificates by ACME.
type Authority struct {
	Store            Store
	Directory, Email string

	// signingUp keeps orders that begin together from each making the account.
	signingUp sync.Mutex
}

// order gets a certificate for one host, by one kind of challenge.
func (a *Authority) order(ctx context.Context, host, method string) (Pair, *x509.Certificate, error) {
	client := acmez.Client{
		Client:           &acme.Client{Directory: a.Directory, UserAgent: "Hoptrail", HTTPClient: &http.Client{Timeout: 30 * time.Second}},
		ChallengeSolvers: map[string]acmez.Solver{method: solver{a.Store}},
	}
	account, err := a.account(ctx, client.Client)
	if err != nil {
		return Pair{}, nil, fmt.Errorf("sign in at the authority: %w", err)
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, nil, err
	}
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Pair{}, nil, err
	}
	chains, err := client.ObtainCertificateForSANs(ctx, account, key, []string{host})
	if err != nil {
		return Pair{}, nil, err
	}
	if len(chains) == 0 {
		return Pair{}, nil, errors.New("the authority sent no certificate")
	}
	pair := Pair{Host: host, Chain: chains[0].ChainPEM, Key: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})}
	parsed, err := tls.X509KeyPair(pair.Chain, pair.Key)
	return pair, parsed.Leaf, err
}

// account returns the install's account. Its key follows from a secret in the link store, and an authority answers a
// key that it knows with the account that it has, so nothing else needs keeping.
func (a *Authority) account(ctx context.Context, client *acme.Client) (acme.Account, error) {
	secret, err := a.Store.Secret(ctx, "acme_account")
	if err != nil {
		return acme.Account{}, err
	}
	seed := sha256.Sum256([]byte(secret))
	seed[0] &= 0x7f // A key must be below the curve's order.
	key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), seed[:])
	if err != nil {
		return acme.Account{}, err
	}
	account := acme.Account{PrivateKey: key, TermsOfServiceAgreed: true}
	if a.Email != "" {
		account.Contact = []string{"mailto:" + a.Email}
	}
	a.signingUp.Lock()
	defer a.signingUp.Unlock()
	return client.NewAccount(ctx, account)
}

// solver puts a challenge where every process finds it.
type solver struct{ store Store }

func (s solver) Present(ctx context.Context, c acme.Challenge) error {
	return s.store.SetChallenge(ctx, c.Identifier.Value, Challenge{Token: c.Token, Answer: c.KeyAuthorization})
}

func (s solver) CleanUp(ctx context.Context, c acme.Challenge) error {
	return s.store.SetChallenge(ctx, c.Identifier.Value, Challenge{})
}
