package admin

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// InstanceUser is a user of any workspace.
type InstanceUser struct {
	ID         string     `json:"id"`
	Email      string     `json:"email"`
	Name       string     `json:"name"`
	Admin      bool       `json:"admin"`
	CreatedAt  time.Time  `json:"created_at"`
	SignedInAt *time.Time `json:"signed_in_at" doc:"When they last signed in."`
	TwoFactor  bool       `json:"two_factor" doc:"Signs in with a two-factor code."`
}

// UserChange edits a user.
type UserChange struct {
	Admin bool `json:"admin"`
}

type byID struct {
	ID string `path:"id"`
}

type userChange struct {
	ID   string `path:"id"`
	Body UserChange
}

func (h Routes) users(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[InstanceUser]], error) {
	users, err := h.Accounts.Users(ctx, caller.Actor)
	return rest.ListOf(users, "", func(u account.User) InstanceUser {
		return InstanceUser{
			ID: rest.ID(u.ID), Email: u.Email, Name: u.Name, Admin: u.Admin, CreatedAt: u.CreatedAt, SignedInAt: rest.OrNull(u.SignedInAt),
			TwoFactor: u.TwoFactor(),
		}
	}), err
}

func (h Routes) setAdmin(ctx context.Context, caller rest.Caller, in *userChange) (*struct{}, error) {
	return nil, h.Accounts.SetAdmin(ctx, caller.Actor, rest.ParseID(in.ID), in.Body.Admin)
}

func (h Routes) deleteUser(ctx context.Context, caller rest.Caller, in *byID) (*struct{}, error) {
	return nil, h.Accounts.DeleteUser(ctx, caller.Actor, rest.ParseID(in.ID))
}
