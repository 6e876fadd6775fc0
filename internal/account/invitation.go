package account

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const invitationLifetime = 7 * 24 * time.Hour

// ErrMember refuses an invitation to someone who needs none, and leaves it open for whom it was meant.
var ErrMember = fault.New(fault.Conflict, "already_member", "You already belong to this workspace.")

// Invitation lets one person join a workspace.
type Invitation struct {
	ID        int64
	Workspace int64
	Role      Role
	// Note reminds the owners whom it is for.
	Note string
	// Inviter is the user who made it, or 0 for a key.
	Inviter   int64
	CreatedAt time.Time
	ExpiresAt time.Time
}

// InvitationStore keeps invitations.
type InvitationStore interface {
	// AddInvitation sets the invitation's id, and forgets the workspace's expired ones.
	AddInvitation(ctx context.Context, hash []byte, i *Invitation) error
	InvitationByHash(ctx context.Context, hash []byte, now time.Time) (Invitation, error)
	Invitations(ctx context.Context, workspace int64, now time.Time) ([]Invitation, error)
	DeleteInvitation(ctx context.Context, workspace, id int64) error
	// Redeem uses an invitation up and makes u a member, adding them first if they have no id. After ErrEmailTaken
	// or ErrMember nothing has changed.
	Redeem(ctx context.Context, i Invitation, u *User, now time.Time) error
}

// Invite makes an invitation to the actor's workspace. Its token is not to be had again.
func (s *Service) Invite(ctx context.Context, by Actor, role Role, note string) (i Invitation, token string, err error) {
	if err := by.Require(Owners); err != nil {
		return i, "", err
	}
	if role == NoRole {
		return i, "", errNoRole
	}
	if note, err = cleanText("note", note); err != nil {
		return i, "", err
	}
	open, err := s.Invitations(ctx, by)
	if err := roomFor("open invitations", open, err); err != nil {
		return i, "", err
	}
	now, token := s.now(), rand.Text()
	i = Invitation{Workspace: by.Workspace, Role: role, Note: note, Inviter: by.User, CreatedAt: now, ExpiresAt: now.Add(invitationLifetime)}
	err = s.store.AddInvitation(ctx, digest(token), &i)
	return i, token, err
}

// Invitations returns the workspace's open invitations, newest first.
func (s *Service) Invitations(ctx context.Context, by Actor) ([]Invitation, error) {
	if err := by.Require(Owners); err != nil {
		return nil, err
	}
	return s.store.Invitations(ctx, by.Workspace, s.now())
}

// RevokeInvitation withdraws an invitation.
func (s *Service) RevokeInvitation(ctx context.Context, by Actor, id int64) error {
	if err := by.Require(Owners); err != nil {
		return err
	}
	return s.store.DeleteInvitation(ctx, by.Workspace, id)
}

// Invitation returns the open invitation that a token stands for.
func (s *Service) Invitation(ctx context.Context, token string) (Invitation, error) {
	i, err := s.store.InvitationByHash(ctx, digest(token), s.now())
	if fault.KindOf(err) == fault.NotFound {
		err = fault.New(fault.NotFound, "not_found", "This invitation has been used, was revoked or has expired. Ask for a new one.")
	}
	return i, err
}

// Offer returns an open invitation and its workspace. The token is all the permission that it needs.
func (s *Service) Offer(ctx context.Context, token string) (Invitation, Workspace, error) {
	i, err := s.Invitation(ctx, token)
	if err != nil {
		return i, Workspace{}, err
	}
	w, err := s.store.Workspace(ctx, i.Workspace)
	return i, w, err
}

// Join accepts an invitation for the signed-in user.
func (s *Service) Join(ctx context.Context, by Actor, token string) error {
	if err := by.Require(SignedIn); err != nil {
		return err
	}
	i, err := s.Invitation(ctx, token)
	if err != nil {
		return err
	}
	if err := s.store.Redeem(ctx, i, &User{ID: by.User}, s.now()); err != nil {
		return err
	}
	s.recordJoining(ctx, by.User, i.Workspace, i.Role)
	return nil
}

// SignUp accepts an invitation for a new user, and signs them in.
func (s *Service) SignUp(ctx context.Context, token string, form SignUp) (Session, error) {
	i, err := s.Invitation(ctx, token)
	if err != nil {
		return Session{}, err
	}
	if err := s.requirePasswords(ctx); err != nil {
		return Session{}, err
	}
	user, err := s.newUser(ctx, form)
	if err != nil {
		return Session{}, err
	}
	if err := s.store.Redeem(ctx, i, &user, s.now()); err != nil {
		return Session{}, err
	}
	s.recordJoining(ctx, user.ID, i.Workspace, i.Role)
	return s.openSession(ctx, user, ByPassword)
}
