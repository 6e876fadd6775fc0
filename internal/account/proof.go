package account

import (
	"context"
	"net/netip"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// freshSignIn is how long a sign-in through the provider stands in for a password.
const freshSignIn = 10 * time.Minute

// Proof shows that whoever changes how an account signs in is its user, and has not merely found an open browser.
type Proof struct {
	// Password may be left out just after a sign-in through the provider.
	Password string
	// Code is needed once two-factor codes are on.
	Code string
	From netip.Addr
}

// proven returns the signed-in user, if the proof holds.
func (s *Service) proven(ctx context.Context, by Actor, proof Proof) (User, error) {
	if err := by.Require(SignedIn); err != nil {
		return User{}, err
	}
	user, err := s.store.User(ctx, by.User)
	if err != nil {
		return User{}, err
	}
	if err := s.checkFirstFactor(ctx, by, user, proof); err != nil || !user.TwoFactor() {
		return user, err
	}
	if right, err := s.checkCode(ctx, user, proof.Code); err != nil || right {
		return user, err
	}
	return User{}, errBadCode
}

func (s *Service) checkFirstFactor(ctx context.Context, by Actor, user User, proof Proof) error {
	if proof.Password == "" {
		_, in, err := s.session(ctx, by.sessionHash())
		if err != nil {
			return err
		}
		if in.Method == ByProvider && s.now().Sub(in.CreatedAt()) < freshSignIn {
			return nil
		}
		if in.Method == ByProvider {
			return fault.New(fault.Conflict, "sign_in_again", "This needs a recent sign-in. Sign out, sign in again, and come back within 10 minutes.")
		}
	}
	right, err := s.checkPassword(ctx, user, proof.Password, proof.From)
	if err == nil && !right {
		return &fault.Error{Kind: fault.Invalid, Code: "wrong_password", Field: "password", Message: "This is not your password."}
	}
	return err
}
