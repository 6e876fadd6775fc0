package accounts

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// SignUpRequest makes a user, with the token of the set-up link or of an invitation.
type SignUpRequest struct {
	Token    string `json:"token"`
	Email    string `json:"email"`
	Name     string `json:"name,omitempty" doc:"The first part of the address if left out."`
	Password string `json:"password" doc:"8 to 256 characters."`
}

func (s SignUpRequest) form() account.SignUp {
	return account.SignUp{Email: s.Email, Name: s.Name, Password: s.Password}
}

// SetupRequest makes the first user.
type SetupRequest struct {
	SignUpRequest
	Workspace string `json:"workspace,omitempty" doc:"A name for the first workspace."`
}

// SignInRequest opens a session.
type SignInRequest struct {
	Email    string `json:"email"`
	Password string `json:"password"`
	Code     string `json:"code,omitempty" doc:"From the authenticator app, or a recovery code. Without it, a user who needs one gets code_required."`
}

type signedIn struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   Me
}

type sessionCookie struct {
	Token string `cookie:"hoptrail_session"`
}

type signedOut struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (h Routes) mountSessions(r *rest.Router) {
	rest.Handle(r, rest.Public, rest.Route("Account", "POST /setup", http.StatusCreated, "setUp", "Create the first owner, and sign in"), h.setUp)
	rest.Handle(r, rest.Public, rest.Route("Account", "POST /session", http.StatusOK, "signIn", "Sign in"), h.signIn)
	rest.Handle(r, rest.Public, rest.Route("Account", "DELETE /session", http.StatusNoContent, "signOut", "Sign out"), h.signOut)
}

func (h Routes) setUp(ctx context.Context, _ rest.Caller, in *struct{ Body SetupRequest }) (*signedIn, error) {
	session, err := h.Accounts.SetUp(ctx, in.Body.Token, in.Body.form(), in.Body.Workspace)
	if err != nil {
		return nil, err
	}
	return h.welcome(ctx, session)
}

func (h Routes) signIn(ctx context.Context, caller rest.Caller, in *struct{ Body SignInRequest }) (*signedIn, error) {
	session, err := h.Accounts.SignIn(ctx, in.Body.Email, in.Body.Password, in.Body.Code, caller.IP)
	if err != nil {
		return nil, err
	}
	return h.welcome(ctx, session)
}

func (h Routes) signOut(ctx context.Context, _ rest.Caller, in *sessionCookie) (*signedOut, error) {
	return &signedOut{Cookie: h.cookie("")}, h.Accounts.SignOut(ctx, in.Token)
}

func (h Routes) welcome(ctx context.Context, session account.Session) (*signedIn, error) {
	me, err := h.me(ctx, session.Actor())
	if err != nil {
		return nil, err
	}
	return &signedIn{Cookie: h.cookie(session.Token), Body: me.Body}, nil
}
