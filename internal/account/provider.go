package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/netip"
	"regexp"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// TripLifetime is how long someone may take at the provider, and then again over their two-factor code.
const TripLifetime = 15 * time.Minute

const maxNextBytes = 4000

// ErrProviderDown says that the provider could not be asked.
var ErrProviderDown = fault.New(fault.Unavailable, "oidc_unavailable", "The sign-in provider cannot be reached, or is not set up right. The server's log has the cause.")

var (
	errNoProvider = fault.New(fault.Conflict, "oidc_off", "Single sign-on is not set up.")
	errStaleTrip  = fault.New(fault.Conflict, "oidc_expired", "This sign-in has expired, or was begun in another browser. Start again.")
	errDenied     = fault.New(fault.Unauthenticated, "oidc_denied", "The sign-in was cancelled, or the provider did not allow it.")
	errRefused    = fault.New(fault.Unauthenticated, "oidc_refused", "The provider's answer could not be accepted. The server's log has the cause.")
)

// ownPath matches a path on the dashboard. Browsers read "//host" and "/\host" as another site, and skip tabs.
var ownPath = regexp.MustCompile(`^/([^/\\\x00-\x20][^\x00-\x1f]*)?$`)

// Provider is an OpenID Connect provider.
type Provider interface {
	Issuer() string
	// Name is what people know the provider as, or "".
	Name() string
	SignInURL(ctx context.Context, c Challenge) (string, error)
	// Identify exchanges a code, and checks all that the provider answers.
	Identify(ctx context.Context, code string, c Challenge) (Identity, error)
}

// Challenge ties the provider's answer to the browser that asked.
type Challenge struct{ State, Nonce, Verifier string }

// challengeOf derives all three from the browser's secret, so the store holds none of them.
func challengeOf(secret string) Challenge {
	derive := func(use string) string { return base64.RawURLEncoding.EncodeToString(digest(use + " " + secret)) }
	return Challenge{State: derive("state"), Nonce: derive("nonce"), Verifier: derive("verifier")}
}

// Errand is what someone goes to the provider for, beside signing in.
type Errand struct {
	// Next is the dashboard's page to end on.
	Next string
	// Invitation is the token of an invitation to accept.
	Invitation string
	// Reset is the token of a reset link, whose account the identity is then connected to.
	Reset string
}

// trip is an errand as its ticket holds it, with digests in place of tokens.
type trip struct {
	Next              string
	Invitation, Reset []byte
}

// Departure sends a browser to the provider. The browser keeps the secret, and shows it on its return.
type Departure struct{ URL, Secret string }

// Return is what a browser brings back from the provider.
type Return struct {
	Secret, Session string
	// The rest are the parameters of the provider's redirect.
	State, Code, Issuer, Error string
}

// Arrival is how a trip ended. With neither a session nor a code's ticket, it connected a user who was signed in.
type Arrival struct {
	Next    string
	Session Session
	// CodeTicket is for FinishWithCode.
	CodeTicket string
}

// BeginProviderSignIn starts a sign-in through the provider.
func (s *Service) BeginProviderSignIn(ctx context.Context, e Errand, from netip.Addr) (Departure, error) {
	t := trip{Next: e.Next}
	switch {
	case e.Invitation != "" && e.Reset != "":
		return Departure{}, fault.BadField("reset", "Give an invitation or a reset link, not both.")
	case e.Invitation != "":
		t.Invitation = digest(e.Invitation)
	case e.Reset != "":
		t.Reset = digest(e.Reset)
	}
	return s.depart(ctx, 0, t, from)
}

// BeginConnect starts a trip that connects an identity to the signed-in user.
func (s *Service) BeginConnect(ctx context.Context, by Actor, proof Proof, next string) (Departure, error) {
	if _, err := s.proven(ctx, by, proof); err != nil {
		return Departure{}, err
	}
	return s.depart(ctx, by.User, trip{Next: next}, proof.From)
}

func (s *Service) depart(ctx context.Context, user int64, t trip, from netip.Addr) (Departure, error) {
	if s.Provider == nil {
		return Departure{}, errNoProvider
	}
	// Anyone may start a trip, and each one is a row in the store.
	if wait, _ := s.guesses.Take(guesser{network: throttle.Network(from)}, throttle.Rate{Burst: 200, Every: time.Second}, s.now()); wait > 0 {
		return Departure{}, tooManyRequests(wait)
	}
	if len(t.Next) > maxNextBytes || !ownPath.MatchString(t.Next) {
		t.Next = "/"
	}
	secret := rand.Text()
	address, err := s.Provider.SignInURL(ctx, challengeOf(secret))
	if err != nil {
		s.log.Warn("cannot begin a single sign-on", "error", err)
		return Departure{}, ErrProviderDown
	}
	data, err := json.Marshal(t)
	if err != nil {
		return Departure{}, err
	}
	ticket := Ticket{Kind: tripTicket, User: user, Data: string(data), ExpiresAt: s.now().Add(TripLifetime)}
	return Departure{URL: address, Secret: secret}, s.store.AddTicket(ctx, digest(secret), ticket, s.now())
}

// FinishProviderSignIn takes the provider's answer, once. The arrival has its Next even with an error.
func (s *Service) FinishProviderSignIn(ctx context.Context, r Return) (Arrival, error) {
	arrival := Arrival{Next: "/"}
	user, t, err := s.endTrip(ctx, r)
	if err != nil {
		return arrival, err
	}
	arrival.Next = t.Next
	identity, err := s.identify(ctx, r)
	if err != nil && user == 0 {
		return arrival, s.recordFailure(ctx, User{}, ByProvider, err)
	}
	if err != nil {
		return arrival, err
	}
	if user != 0 {
		return arrival, s.connect(ctx, user, r.Session, identity)
	}
	admitted, err := s.admit(ctx, identity, t)
	if err != nil {
		return arrival, s.recordFailure(ctx, User{}, ByProvider, err)
	}
	if admitted.TwoFactor() {
		arrival.CodeTicket, err = s.issue(ctx, Ticket{Kind: codeTicket, User: admitted.ID, ExpiresAt: s.now().Add(TripLifetime)})
		return arrival, err
	}
	arrival.Session, err = s.openSession(ctx, admitted, ByProvider)
	return arrival, err
}

// endTrip uses up the browser's ticket. A wrong state leaves it, so that a forged link spoils no sign-in.
func (s *Service) endTrip(ctx context.Context, r Return) (user int64, t trip, err error) {
	if s.Provider == nil {
		return 0, t, errNoProvider
	}
	if subtle.ConstantTimeCompare([]byte(r.State), []byte(challengeOf(r.Secret).State)) != 1 {
		return 0, t, errStaleTrip
	}
	ticket, err := s.store.Ticket(ctx, tripTicket, digest(r.Secret), s.now())
	if err == nil {
		err = s.store.UseTicket(ctx, digest(r.Secret))
	}
	if err != nil {
		return 0, t, ifMissing(err, errStaleTrip)
	}
	err = json.Unmarshal([]byte(ticket.Data), &t)
	return ticket.User, t, err
}

func (s *Service) identify(ctx context.Context, r Return) (Identity, error) {
	if r.Error != "" {
		s.log.Info("the provider turned a single sign-on down", "error", clip(r.Error, maxNameLength))
		return Identity{}, errDenied
	}
	if r.Issuer != "" && r.Issuer != s.Provider.Issuer() {
		s.log.Warn("refused a single sign-on from another issuer", "issuer", clip(r.Issuer, maxNameLength))
		return Identity{}, errRefused
	}
	identity, err := s.Provider.Identify(ctx, r.Code, challengeOf(r.Secret))
	if err == nil {
		identity, err = identity.cleaned()
	}
	if err == nil {
		return identity, nil
	}
	s.log.Warn("refused a single sign-on", "error", err)
	if errors.Is(err, ErrProviderDown) {
		return Identity{}, ErrProviderDown
	}
	return Identity{}, errRefused
}

// FinishWithCode signs in a user whom the provider has vouched for, given their two-factor code.
func (s *Service) FinishWithCode(ctx context.Context, token, code string) (Session, error) {
	ticket, err := s.store.Ticket(ctx, codeTicket, digest(token), s.now())
	if err != nil {
		return Session{}, ifMissing(err, errStaleTrip)
	}
	user, err := s.store.User(ctx, ticket.User)
	if err != nil {
		return Session{}, err
	}
	if err := s.passSecondFactor(ctx, user, code); err != nil {
		return Session{}, s.recordFailure(ctx, user, ByProvider, err)
	}
	if err := s.store.UseTicket(ctx, digest(token)); err != nil {
		return Session{}, ifMissing(err, errStaleTrip)
	}
	return s.openSession(ctx, user, ByProvider)
}
