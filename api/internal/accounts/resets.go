package accounts

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// ForgotRequest asks for a reset link by mail.
type ForgotRequest struct {
	Email    string `json:"email"`
	Language string `json:"language,omitempty" enum:"en,zh" doc:"Of the mail. English if left out."`
}

// ResetLink lets its bearer choose a user's password, once.
type ResetLink struct {
	URL       string    `json:"url" doc:"Send it to the user. It is shown only now, and its last part is the token."`
	ExpiresAt time.Time `json:"expires_at"`
}

// ResetOffer is what the bearer of a reset link may know.
type ResetOffer struct {
	Email string `json:"email"`
}

// ResetRequest sets a password with the token of a reset link.
type ResetRequest struct {
	Token    string `json:"token"`
	Password string `json:"password" doc:"8 to 256 characters."`
}

func (h Routes) mountResets(r *rest.Router) {
	const tag = "Account"
	rest.Handle(r, rest.Public, rest.Route(tag, "POST /password-reset", http.StatusAccepted, "requestReset", "Mail a reset link, if the address has an account"),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body ForgotRequest }) (*nothing, error) {
			return nil, h.Accounts.RequestReset(ctx, in.Body.Email, cmp.Or(in.Body.Language, "en"), caller.IP)
		})
	rest.Handle(r, rest.Public, rest.Route(tag, "GET /password-reset", http.StatusOK, "getReset", "See whom a reset link is for"),
		func(ctx context.Context, _ rest.Caller, in *byToken) (*rest.Reply[ResetOffer], error) {
			user, err := h.Accounts.ResetOffer(ctx, in.Token)
			return &rest.Reply[ResetOffer]{Body: ResetOffer{Email: user.Email}}, err
		})
	rest.Handle(r, rest.Public, rest.Route(tag, "PUT /password-reset", http.StatusNoContent, "resetPassword", "Set a password by a reset link, and end all sessions"),
		func(ctx context.Context, _ rest.Caller, in *struct{ Body ResetRequest }) (*nothing, error) {
			return nil, h.Accounts.RedeemReset(ctx, in.Body.Token, in.Body.Password)
		})
	rest.Handle(r, rest.Admin, rest.Route("Admin", "POST /admin/users/{id}/reset-link", http.StatusCreated, "createResetLink", "Make a reset link for a user"),
		func(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[ResetLink], error) {
			link, err := h.Accounts.MakeResetLink(ctx, caller.Actor, rest.ParseID(in.ID))
			return &rest.Reply[ResetLink]{Body: ResetLink(link)}, err
		})
}
