package account

import (
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/audit"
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
	// AddSession finds no user if their password or authenticator app has changed since u was read. It forgets their
	// expired sessions.
	AddSession(ctx context.Context, u User, in SignIn) error
	Session(ctx context.Context, hash []byte, now time.Time) (User, SignIn, error)
	Sessions(ctx context.Context, user int64, now time.Time, limit int) ([]SignIn, error)
	TouchSession(ctx context.Context, hash []byte, now time.Time) error
	DeleteSession(ctx context.Context, hash []byte) error
	DeleteOtherSessions(ctx context.Context, user int64, keep []byte) error
}

// SignIn opens a session. It answers an unknown address as it does a wrong password, and as slowly. Only the right
// password learns whether a two-factor code is needed.
func (s *Service) SignIn(ctx context.Context, email, plain, code string, from netip.Addr) (Session, error) {
	email = foldEmail(email)
	user, err := s.store.UserByEmail(ctx, email)
	if fault.KindOf(err) == fault.NotFound {
		user, err = User{Email: email}, nil
	}
	if err != nil {
		return Session{}, err
	}
	if err := s.checkSignIn(ctx, user, plain, code, from); err != nil {
		return Session{}, s.recordFailure(ctx, user, ByPassword, err)
	}
	return s.openSession(ctx, user, ByPassword)
}

func (s *Service) checkSignIn(ctx context.Context, user User, plain, code string, from netip.Addr) error {
	right, err := s.checkPassword(ctx, user, plain, from)
	if err != nil {
		return err
	}
	if err := s.passwordCounts(ctx, user, right); err != nil {
		return err
	}
	if !right {
		return fault.New(fault.Unauthenticated, "wrong_credentials", "The e-mail address or the password is wrong.")
	}
	return s.passSecondFactor(ctx, user, code)
}

// SignOut ends a session, if there is one.
func (s *Service) SignOut(ctx context.Context, token string) error {
	if token == "" {
		return nil
	}
	return s.endSession(ctx, digest(token))
}

func (s *Service) endSession(ctx context.Context, hash []byte) error {
	if s.unsaved.remove(hash) {
		return nil
	}
	return s.store.DeleteSession(ctx, hash)
}

// openSession is the end of every kind of sign-in.
func (s *Service) openSession(ctx context.Context, user User, method Method) (Session, error) {
	session, err := s.addSession(ctx, user, method)
	if err == nil {
		s.recordAccount(ctx, session.Actor(), "sign_in.succeeded", user, audit.Change{Field: "method", To: string(method)})
	}
	return session, err
}

func (s *Service) addSession(ctx context.Context, user User, method Method) (Session, error) {
	session, now := Session{Token: rand.Text(), User: user}, s.now()
	in := SignIn{Hash: digest(session.Token), Method: method, Device: deviceOf(ctx), UsedAt: now, ExpiresAt: now.Add(SessionLifetime)}
	in.Agent = clip(in.Agent, maxAgentLength)
	err := s.store.AddSession(ctx, user, in)
	if fault.DiskFull(err) && s.unsaved.add(user, in) {
		return session, nil
	}
	return session, refuseUnknown(err, "The password has just been changed. Sign in again.")
}

// session returns a session, and its user as they are now. A new password or authenticator app ends an unsaved one too.
func (s *Service) session(ctx context.Context, hash []byte) (User, SignIn, error) {
	then, unsaved := s.unsaved.find(hash, s.now())
	if !unsaved {
		return s.store.Session(ctx, hash, s.now())
	}
	user, err := s.store.User(ctx, then.user.ID)
	if err == nil && (user.PasswordHash != then.user.PasswordHash || user.TOTPSecret != then.user.TOTPSecret) {
		err = fault.Missing("session")
	}
	return user, then.SignIn, err
}

// sessionHolder gives a user no role in a workspace that they do not belong to, whether or not it exists.
func (s *Service) sessionHolder(ctx context.Context, token string, workspace int64) (Actor, error) {
	user, in, err := s.session(ctx, digest(token))
	if err != nil {
		return Actor{}, refuseUnknown(err, "Your session has ended. Sign in again.")
	}
	s.noteVisit(ctx, in)
	memberships, err := s.store.Memberships(ctx, user.ID)
	if err != nil {
		return Actor{}, err
	}
	actor := Session{User: user}.Actor()
	actor.Session = in.ID()
	// An admin's rights reach into every workspace, through a backup or a reset link, so they wait for the codes too.
	if actor.Admin && !user.TwoFactor() && slices.ContainsFunc(memberships, requiresTwoFactor) {
		actor.Admin, actor.LacksTwoFactor = false, true
	}
	if i := slices.IndexFunc(memberships, func(m Membership) bool { return workspace == 0 || m.ID == workspace }); i >= 0 {
		if memberships[i].RequireTwoFactor && !user.TwoFactor() {
			actor.LacksTwoFactor = true
			return actor, nil
		}
		actor.Workspace, actor.Role = memberships[i].ID, memberships[i].Role
		if memberships[i].LimitedFolders {
			return s.Confine(ctx, actor)
		}
	}
	return actor, nil
}
