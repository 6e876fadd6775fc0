package accounts

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// Me is the signed-in user, with all their workspaces.
type Me struct {
	User       User         `json:"user"`
	Workspaces []Membership `json:"workspaces" doc:"Oldest first. A request that names no workspace works in the first."`
}

// User is a person who can sign in.
type User struct {
	ID        string `json:"id"`
	Email     string `json:"email"`
	Name      string `json:"name"`
	Admin     bool   `json:"admin" doc:"Runs the instance."`
	TwoFactor bool   `json:"two_factor" doc:"Signs in with a two-factor code."`
}

// Membership is a workspace, with the user's role in it.
type Membership struct {
	Workspace
	Role             string `json:"role" enum:"viewer,editor,owner"`
	RequireTwoFactor bool   `json:"require_two_factor" doc:"The role counts only once the user has turned two-factor codes on."`
}

// NameRequest gives something a name.
type NameRequest struct {
	Name string `json:"name" doc:"At most 100 characters."`
}

// PasswordRequest changes a password.
type PasswordRequest struct {
	CurrentPassword string `json:"current_password"`
	Password        string `json:"password" doc:"8 to 256 characters."`
}

func (h Routes) mountMe(r *rest.Router) {
	rest.Handle(r, rest.User, rest.Route("Account", "GET /me", http.StatusOK, "getMe", "Get the signed-in user"),
		func(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[Me], error) {
			return h.me(ctx, caller.Actor)
		})
	rest.Handle(r, rest.User, rest.Route("Account", "PATCH /me", http.StatusOK, "updateMe", "Change your name"), h.updateMe)
	rest.Handle(r, rest.User, rest.Route("Account", "PUT /me/password", http.StatusOK, "changePassword", "Change your password, and end your other sessions"),
		h.changePassword)
	rest.Handle(r, rest.User, rest.Route("Account", "DELETE /me/workspaces/{id}", http.StatusNoContent, "leaveWorkspace", "Leave a workspace"), h.leave)
}

func (h Routes) me(ctx context.Context, actor account.Actor) (*rest.Reply[Me], error) {
	user, memberships, err := h.Accounts.Me(ctx, actor)
	me := Me{User: User{ID: rest.ID(user.ID), Email: user.Email, Name: user.Name, Admin: user.Admin, TwoFactor: user.TwoFactor()}, Workspaces: []Membership{}}
	for _, m := range memberships {
		me.Workspaces = append(me.Workspaces, Membership{Workspace: showWorkspace(m.Workspace), Role: m.Role.String(), RequireTwoFactor: m.RequireTwoFactor})
	}
	return &rest.Reply[Me]{Body: me}, err
}

func (h Routes) updateMe(ctx context.Context, caller rest.Caller, in *struct{ Body NameRequest }) (*rest.Reply[Me], error) {
	if err := h.Accounts.RenameUser(ctx, caller.Actor, in.Body.Name); err != nil {
		return nil, err
	}
	return h.me(ctx, caller.Actor)
}

func (h Routes) changePassword(ctx context.Context, caller rest.Caller, in *struct{ Body PasswordRequest }) (*signedIn, error) {
	session, err := h.Accounts.ChangePassword(ctx, caller.Actor, in.Body.CurrentPassword, in.Body.Password, caller.IP)
	if err != nil {
		return nil, err
	}
	return h.welcome(ctx, session)
}

func (h Routes) leave(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
	return nil, h.Accounts.Leave(ctx, caller.Actor, rest.ParseID(in.ID))
}
