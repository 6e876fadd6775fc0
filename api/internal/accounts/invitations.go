package accounts

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// Invitation lets one person join a workspace.
type Invitation struct {
	ID        string    `json:"id"`
	Role      string    `json:"role" enum:"viewer,editor,owner"`
	Note      string    `json:"note"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// NewInvitation is an invitation that has just been made.
type NewInvitation struct {
	Invitation
	URL string `json:"url" doc:"Send it to the person. It is shown only now, and its last part is the token."`
}

// InvitationRequest makes an invitation.
type InvitationRequest struct {
	RoleRequest
	Note  string `json:"note,omitempty" doc:"Whom it is for. Only owners see it."`
	Email string `json:"email,omitempty" doc:"Also mail the link to this address, in the workspace's language. It needs --smtp."`
}

// InvitationOffer is what the bearer of an invitation may know.
type InvitationOffer struct {
	Workspace Workspace `json:"workspace"`
	Role      string    `json:"role" enum:"viewer,editor,owner"`
}

// JoinRequest accepts an invitation.
type JoinRequest struct {
	Token string `json:"token"`
}

type byToken struct {
	Token string `query:"token" required:"true"`
}

func (h Routes) mountInvitations(r *rest.Router) {
	const tag = "Workspaces"
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /invitations", http.StatusCreated, "createInvitation", "Invite someone by link"), h.invite)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /invitations", http.StatusOK, "listInvitations", "List the open invitations"), h.invitations)
	rest.Handle(r, rest.Owner, rest.Route(tag, "DELETE /invitations/{id}", http.StatusNoContent, "revokeInvitation", "Revoke an invitation"), h.revokeInvitation)
	rest.Handle(r, rest.Public, rest.Route(tag, "GET /invitation", http.StatusOK, "getInvitation", "See what an invitation offers"), h.offer)
	rest.Handle(r, rest.Public, rest.Route(tag, "POST /invitation/sign-up", http.StatusCreated, "signUp", "Accept an invitation as a new user"), h.signUp)
	rest.Handle(r, rest.User, rest.Route(tag, "POST /invitation/join", http.StatusOK, "joinWorkspace", "Accept an invitation as the signed-in user"), h.join)
}

func (h Routes) invitationURL(token string) string { return h.AdminURL + "/invite/" + token }

func showInvitation(i account.Invitation) Invitation {
	return Invitation{ID: rest.ID(i.ID), Role: i.Role.String(), Note: i.Note, CreatedAt: i.CreatedAt, ExpiresAt: i.ExpiresAt}
}

func (h Routes) invite(ctx context.Context, caller rest.Caller, in *struct{ Body InvitationRequest }) (_ *rest.Reply[NewInvitation], err error) {
	var i account.Invitation
	var token string
	if role := account.ParseRole(in.Body.Role); in.Body.Email == "" {
		i, token, err = h.Accounts.Invite(ctx, caller.Actor, role, in.Body.Note)
	} else {
		i, token, err = h.Accounts.InviteByMail(ctx, caller.Actor, role, in.Body.Note, in.Body.Email)
	}
	return &rest.Reply[NewInvitation]{Body: NewInvitation{Invitation: showInvitation(i), URL: h.invitationURL(token)}}, err
}

func (h Routes) invitations(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[rest.List[Invitation]], error) {
	open, err := h.Accounts.Invitations(ctx, caller.Actor)
	return rest.ListOf(open, "", showInvitation), err
}

func (h Routes) revokeInvitation(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
	return nil, h.Accounts.RevokeInvitation(ctx, caller.Actor, rest.ParseID(in.ID))
}

func (h Routes) offer(ctx context.Context, _ rest.Caller, in *byToken) (*rest.Reply[InvitationOffer], error) {
	i, w, err := h.Accounts.Offer(ctx, in.Token)
	return &rest.Reply[InvitationOffer]{Body: InvitationOffer{Workspace: showWorkspace(w), Role: i.Role.String()}}, err
}

func (h Routes) signUp(ctx context.Context, _ rest.Caller, in *struct{ Body SignUpRequest }) (*signedIn, error) {
	session, err := h.Accounts.SignUp(ctx, in.Body.Token, in.Body.form())
	if err != nil {
		return nil, err
	}
	return h.welcome(ctx, session)
}

func (h Routes) join(ctx context.Context, caller rest.Caller, in *struct{ Body JoinRequest }) (*rest.Reply[Me], error) {
	if err := h.Accounts.Join(ctx, caller.Actor, in.Body.Token); err != nil {
		return nil, err
	}
	return h.me(ctx, caller.Actor)
}
