package account

import (
	"context"
	"encoding/hex"
	"net/netip"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// visitResolution keeps an open dashboard from costing a write with every request.
	visitResolution = 10 * time.Minute
	// maxListedSignIns bounds the list of a user whose script signs in again and again.
	maxListedSignIns = 100
	maxAgentLength   = 500
)

// Method is how someone proved who they are.
type Method string

// The methods.
const (
	ByPassword Method = "password"
	ByProvider Method = "oidc"
)

// Device is where a request comes from.
type Device struct {
	IP    netip.Addr
	Agent string
}

type deviceKey struct{}

// WithDevice returns a context whose sign-ins are recorded as coming from the device.
func WithDevice(ctx context.Context, d Device) context.Context {
	return context.WithValue(ctx, deviceKey{}, d)
}

func deviceOf(ctx context.Context) Device {
	d, _ := ctx.Value(deviceKey{}).(Device)
	return d
}

// SignIn is a session as its user sees it.
type SignIn struct {
	// Hash is the digest of the session's token.
	Hash   []byte
	Method Method
	Device
	UsedAt    time.Time
	ExpiresAt time.Time
}

// ID names the sign-in. Nobody can get the token back from it.
func (in SignIn) ID() string { return hex.EncodeToString(in.Hash) }

// CreatedAt returns when the user signed in.
func (in SignIn) CreatedAt() time.Time { return in.ExpiresAt.Add(-SessionLifetime) }

// SignIns returns the signed-in user's sessions, the last used first.
func (s *Service) SignIns(ctx context.Context, by Actor) ([]SignIn, error) {
	if err := by.Require(SignedIn); err != nil {
		return nil, err
	}
	saved, err := s.store.Sessions(ctx, by.User, s.now(), maxListedSignIns)
	return slices.Concat(s.unsaved.of(by.User, s.now()), saved), err
}

// EndSignIn ends one of the signed-in user's sessions.
func (s *Service) EndSignIn(ctx context.Context, by Actor, id string) error {
	all, err := s.SignIns(ctx, by)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(in SignIn) bool { return in.ID() == id })
	if i < 0 {
		return fault.Missing("sign-in")
	}
	return s.endSession(ctx, all[i].Hash)
}

// EndOtherSignIns ends all of the signed-in user's sessions but the one that asks.
func (s *Service) EndOtherSignIns(ctx context.Context, by Actor) error {
	if err := by.Require(SignedIn); err != nil {
		return err
	}
	for _, in := range s.unsaved.of(by.User, s.now()) {
		if in.ID() != by.Session {
			s.unsaved.remove(in.Hash)
		}
	}
	return s.store.DeleteOtherSessions(ctx, by.User, by.sessionHash())
}

func (a Actor) sessionHash() []byte {
	hash, _ := hex.DecodeString(a.Session) // It was encoded from a hash, or is empty.
	return hash
}

// noteVisit gives up quickly and quietly, since a store that is busy or full should still answer reads.
func (s *Service) noteVisit(ctx context.Context, in SignIn) {
	if now := s.now(); now.Sub(in.UsedAt) >= visitResolution {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if err := s.store.TouchSession(ctx, in.Hash, now); err != nil {
			s.log.Debug("cannot record the use of a session", "error", err)
		}
	}
}
