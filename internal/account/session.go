package account

import (
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 30 * 24 * time.Hour

// Session is a sign-in that has just been made.
type Session struct {
	Token string
	User  User
}

// Actor returns the user who has just signed in, in no workspace yet.
func (s Session) Actor() Actor { return Actor{User: s.User.ID, Admin: s.User.Admin, Name: s.User.Name} }

// SessionStore keeps sessions.
type SessionStore interface {
	// AddSession finds no user if their password has changed since u was read. It forgets their expired sessions.
	AddSession(ctx context.Context, hash []byte, u User, now, expires time.Time) error
	SessionUser(ctx context.Context, hash []byte, now time.Time) (User, error)
	DeleteSession(ctx context.Context, hash []byte) error
}

// SignIn opens a session. It answers an unknown address as it does a wrong password, and as slowly.
func (s *Service) SignIn(ctx context.Context, email, plain string, from netip.Addr) (Session, error) {
	email = foldEmail(email)
	user, err := s.store.UserByEmail(ctx, email)
	if fault.KindOf(err) == fault.NotFound {
		user, err = User{Email: email}, nil
	}
	if err != nil {
		return Session{}, err
	}
	right, err := s.checkPassword(ctx, user, plain, from)
	if err != nil {
		return Session{}, err
	}
	if !right {
		return Session{}, fault.New(fault.Unauthenticated, "wrong_credentials", "The e-mail address or the password is wrong.")
	}
	return s.openSession(ctx, user)
}

// SignOut ends a session, if there is one.
func (s *Service) SignOut(ctx context.Context, token string) error {
	if token == "" || s.unsaved.remove(digest(token)) {
		return nil
	}
	return s.store.DeleteSession(ctx, digest(token))
}

func (s *Service) openSession(ctx context.Context, user User) (Session, error) {
	session, now := Session{Token: rand.Text(), User: user}, s.now()
	err := s.store.AddSession(ctx, digest(session.Token), user, now, now.Add(SessionLifetime))
	if fault.DiskFull(err) && s.unsaved.add(digest(session.Token), user, now) {
		return session, nil
	}
	return session, refuseUnknown(err, "The password has just been changed. Sign in again.")
}

// sessionUser returns a session's user as they are now. A new password ends an unsaved session too.
func (s *Service) sessionUser(ctx context.Context, hash []byte) (User, error) {
	then, unsaved := s.unsaved.find(hash, s.now())
	if !unsaved {
		return s.store.SessionUser(ctx, hash, s.now())
	}
	user, err := s.store.UserByEmail(ctx, then.Email)
	if err == nil && user.PasswordHash != then.PasswordHash {
		return User{}, fault.Missing("session")
	}
	return user, err
}

// sessionHolder gives a user no role in a workspace that they do not belong to, whether or not it exists.
func (s *Service) sessionHolder(ctx context.Context, token string, workspace int64) (Actor, error) {
	user, err := s.sessionUser(ctx, digest(token))
	if err != nil {
		return Actor{}, refuseUnknown(err, "Your session has ended. Sign in again.")
	}
	memberships, err := s.store.Memberships(ctx, user.ID)
	if err != nil {
		return Actor{}, err
	}
	actor := Session{User: user}.Actor()
	if i := slices.IndexFunc(memberships, func(m Membership) bool { return workspace == 0 || m.ID == workspace }); i >= 0 {
		actor.Workspace, actor.Role = memberships[i].ID, memberships[i].Role
		if memberships[i].LimitedFolders {
			return s.Confine(ctx, actor)
		}
	}
	return actor, nil
}
