package accounts

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// Workspace holds links, domains, keys and members apart from all others.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// NewWorkspace is a workspace that has just been made.
type NewWorkspace struct {
	Workspace
	InvitationURL *string `json:"invitation_url" doc:"When a key made the workspace, the invitation for its first owner. Null when a user did, who then owns it."`
}

// Member is a user in a workspace.
type Member struct {
	ID        string    `json:"id" doc:"The user's id."`
	Email     string    `json:"email"`
	Name      string    `json:"name"`
	Role      string    `json:"role" enum:"viewer,editor,owner"`
	JoinedAt  time.Time `json:"joined_at"`
	TwoFactor *bool     `json:"two_factor" doc:"Signs in with a two-factor code. Null unless an owner asks."`
}

// RoleRequest changes a member's role.
type RoleRequest struct {
	Role string `json:"role" enum:"viewer,editor,owner"`
}

type roleChange struct {
	ID   string `path:"id"`
	Body RoleRequest
}

func (h Routes) mountWorkspaces(r *rest.Router) {
	const tag = "Workspaces"
	rest.Handle(r, rest.Admin, rest.Route(tag, "POST /workspaces", http.StatusCreated, "createWorkspace", "Create a workspace"), h.createWorkspace)
	rest.Handle(r, rest.User, rest.Route(tag, "DELETE /workspaces/{id}", http.StatusNoContent, "deleteWorkspace", "Delete a workspace that you own, given its name"),
		h.deleteWorkspace)
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /workspace", http.StatusOK, "getWorkspace", "Get the workspace"), h.workspace)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PATCH /workspace", http.StatusOK, "renameWorkspace", "Change the workspace's settings"), h.changeWorkspace)
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /members", http.StatusOK, "listMembers", "List the members"), h.members)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PATCH /members/{id}", http.StatusNoContent, "setMemberRole", "Change a member's role"), h.setRole)
	rest.Handle(r, rest.Owner, rest.Route(tag, "DELETE /members/{id}", http.StatusNoContent, "removeMember", "Remove a member"), h.removeMember)
}

func showWorkspace(w account.Workspace) Workspace { return Workspace{ID: rest.ID(w.ID), Name: w.Name} }

func (h Routes) createWorkspace(ctx context.Context, caller rest.Caller, in *struct{ Body NameRequest }) (*rest.Reply[NewWorkspace], error) {
	w, invitation, err := h.Accounts.CreateWorkspace(ctx, caller.Actor, in.Body.Name)
	made := NewWorkspace{Workspace: showWorkspace(w)}
	if invitation != "" {
		made.InvitationURL = new(h.invitationURL(invitation))
	}
	return &rest.Reply[NewWorkspace]{Body: made}, err
}

func (h Routes) deleteWorkspace(ctx context.Context, caller rest.Caller, in *struct {
	ID   string `path:"id"`
	Body NameRequest
}) (*nothing, error) {
	return nil, h.Accounts.DeleteWorkspace(ctx, caller.Actor, rest.ParseID(in.ID), in.Body.Name)
}

func (h Routes) members(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[rest.List[Member]], error) {
	members, err := h.Accounts.Members(ctx, caller.Actor)
	return rest.ListOf(members, "", func(m account.Member) Member {
		return Member{ID: rest.ID(m.User), Email: m.Email, Name: m.Name, Role: m.Role.String(), JoinedAt: m.JoinedAt, TwoFactor: m.TwoFactor}
	}), err
}

func (h Routes) setRole(ctx context.Context, caller rest.Caller, in *roleChange) (*nothing, error) {
	return nil, h.Accounts.SetRole(ctx, caller.Actor, rest.ParseID(in.ID), account.ParseRole(in.Body.Role))
}

func (h Routes) removeMember(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
	return nil, h.Accounts.RemoveMember(ctx, caller.Actor, rest.ParseID(in.ID))
}
