package account

import (
	"context"
	"crypto/subtle"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// ErrSetUp refuses a second set-up.
var ErrSetUp = fault.New(fault.Conflict, "already_set_up", "This instance already has an owner. Sign in instead.")

// SetupNeeded reports whether the instance still has no user.
func (s *Service) SetupNeeded(ctx context.Context) (bool, error) {
	has, err := s.store.HasUsers(ctx)
	return !has, err
}

// SetupToken returns the secret that makes its bearer the first owner, or "" once there is one. It is the same in
// every process, since the browser may reach another one than printed it.
func (s *Service) SetupToken(ctx context.Context, by Actor) (string, error) {
	if err := by.Require(Admins); err != nil {
		return "", err
	}
	return s.setupToken(ctx)
}

func (s *Service) setupToken(ctx context.Context) (string, error) {
	if needed, err := s.SetupNeeded(ctx); err != nil || !needed {
		return "", err
	}
	return s.store.Secret(ctx, "setup")
}

// SetUp adds the first user, as the instance's admin and the owner of the first workspace, which it renames if given a name.
func (s *Service) SetUp(ctx context.Context, token string, form SignUp, workspace string) (Session, error) {
	want, err := s.setupToken(ctx)
	if err != nil {
		return Session{}, err
	}
	if want == "" {
		return Session{}, ErrSetUp
	}
	if subtle.ConstantTimeCompare([]byte(token), []byte(want)) != 1 {
		return Session{}, fault.New(fault.Forbidden, "wrong_setup_token", "This set-up link is not valid. Open the one that Hoptrail printed when it started.")
	}
	if workspace, err = cleanText("workspace", workspace); err != nil {
		return Session{}, err
	}
	user, err := s.newUser(ctx, form)
	if err != nil {
		return Session{}, err
	}
	user.Admin = true
	if err := s.store.AddFirstUser(ctx, &user); err != nil {
		return Session{}, err
	}
	if workspace != "" {
		if err := s.store.RenameWorkspace(ctx, FirstWorkspace, workspace); err != nil {
			return Session{}, err
		}
	}
	s.recordJoining(ctx, user.ID, FirstWorkspace, Owner)
	return s.openSession(ctx, user, ByPassword)
}
