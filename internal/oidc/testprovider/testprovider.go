// Package testprovider is an OpenID Connect provider for tests that says whatever a test wants, as no real one would.
package testprovider

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"
)

// ClientID is the one client that the provider knows.
const ClientID = "hoptrail"

// Claims are those of an ID token.
type Claims map[string]any

// Person returns the claims of someone whose address is verified.
func Person(subject, email string) Claims {
	return Claims{"sub": subject, "email": email, "email_verified": true}
}

// Server is a provider on loopback. It checks PKCE, but takes a code any number of times, so that a test sees whether
// Hoptrail refuses a repeat by itself.
type Server struct {
	URL string
	// Down makes it answer 503.
	Down atomic.Bool
	// Key signs tokens. The published key stays the first one.
	Key    *ecdsa.PrivateKey
	grants sync.Map
}

type grant struct{ challenge, token string }

// NewKey returns a key for signing.
func NewKey(t testing.TB) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// Start starts a provider, which stops with the test.
func Start(t testing.TB) *Server {
	s := &Server{Key: NewKey(t)}
	published := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: s.Key.Public(), KeyID: "key", Algorithm: oidc.ES256}},
		Algorithms: []string{oidc.ES256},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.Down.Load():
			http.Error(w, "down", http.StatusServiceUnavailable)
		case r.URL.Path == "/token":
			s.exchange(w, r)
		default:
			published.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	published.SetIssuer(s.URL)
	return s
}

func (s *Server) exchange(w http.ResponseWriter, r *http.Request) {
	found, _ := s.grants.Load(r.FormValue("code"))
	g, known := found.(grant)
	if !known || g.challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		http.Error(w, "invalid_grant", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(Claims{"access_token": "unused", "token_type": "Bearer", "id_token": g.token})
}

// Approve stands for a sign-in at the provider's page, and returns what it sends back. claims replace the right ones.
func (s *Server) Approve(t testing.TB, page string, claims Claims) (state, code string) {
	t.Helper()
	address, err := url.Parse(page)
	if err != nil {
		t.Fatal(err)
	}
	asked := address.Query()
	all := Claims{"iss": s.URL, "aud": ClientID, "nonce": asked.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, claims)
	text, err := json.Marshal(all)
	if err != nil {
		t.Fatal(err)
	}
	code = rand.Text()
	s.grants.Store(code, grant{asked.Get("code_challenge"), oidctest.SignIDToken(s.Key, "key", oidc.ES256, string(text))})
	return asked.Get("state"), code
}
