package account

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// MailedInvitation is what an invitation's letter says.
type MailedInvitation struct {
	// To is a mailbox, and From the inviter's name.
	To, From  string
	Workspace Workspace
	Role      Role
	URL       string
	ExpiresAt time.Time
}

// InvitationMailer sends invitations.
type InvitationMailer interface {
	MailInvitation(ctx context.Context, i MailedInvitation) error
}

// InviteByMail makes an invitation as Invite does, and mails its link. Without a note, the address is the note.
func (s *Service) InviteByMail(ctx context.Context, by Actor, role Role, note, email string) (i Invitation, token string, err error) {
	if err := by.Require(Owners); err != nil {
		return i, "", err
	}
	if s.InvitationMailer == nil {
		return i, "", fault.New(fault.Conflict, "no_mail", "This Hoptrail sends no e-mail. Leave the address out, and pass the link on yourself.")
	}
	if email, err = cleanEmail(email); err != nil {
		return i, "", err
	}
	w, err := s.store.Workspace(ctx, by.Workspace)
	if err != nil {
		return i, "", err
	}
	if wait, _ := s.invitations.Take(by.Workspace, throttle.Rate{Burst: 100, Every: time.Minute}, s.now()); wait > 0 {
		return i, "", tooManyRequests(wait)
	}
	letters := []rune(email)
	if i, token, err = s.Invite(ctx, by, role, cmp.Or(note, string(letters[:min(len(letters), maxNameLength)]))); err != nil {
		return i, "", err
	}
	letter := MailedInvitation{To: email, From: cmp.Or(by.Name, w.Name), Workspace: w, Role: role, URL: s.AdminURL + "/invite/" + token, ExpiresAt: i.ExpiresAt}
	if err := s.InvitationMailer.MailInvitation(ctx, letter); err != nil {
		// The list must not show an invitation that nobody was sent.
		return Invitation{}, "", errors.Join(err, s.store.DeleteInvitation(context.WithoutCancel(ctx), by.Workspace, i.ID))
	}
	return i, token, nil
}
