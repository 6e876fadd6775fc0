package accounts

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
)

// SignIn is one of a user's sessions.
type SignIn struct {
	ID         string     `json:"id"`
	Current    bool       `json:"current" doc:"This request came with it."`
	Method     string     `json:"method" enum:"password,oidc"`
	Browser    string     `json:"browser" doc:"Empty if unknown, as are os and ip."`
	OS         string     `json:"os"`
	IP         string     `json:"ip" doc:"Where the user signed in from."`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at" doc:"To 10 minutes."`
	ExpiresAt  time.Time  `json:"expires_at"`
}

// Security is how a user signs in.
type Security struct {
	HasPassword       bool   `json:"has_password"`
	RecoveryCodesLeft int    `json:"recovery_codes_left"`
	Connected         bool   `json:"connected" doc:"The user has an identity at the OpenID Connect provider."`
	IdentityEmail     string `json:"identity_email" doc:"The address that the provider last gave for that identity, if any."`
}

func (h Routes) mountSignIns(r *rest.Router) {
	const tag = "Account"
	agents := sync.OnceValue(useragent.NewParser)
	rest.Handle(r, rest.User, rest.Route(tag, "GET /me/security", http.StatusOK, "getSecurity", "See how you sign in"), h.security)
	rest.Handle(r, rest.User, rest.Route(tag, "GET /me/sessions", http.StatusOK, "listSessions", "List your 100 last used sessions"),
		func(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[rest.List[SignIn]], error) {
			all, err := h.Accounts.SignIns(ctx, caller.Actor)
			return rest.ListOf(all, "", func(in account.SignIn) SignIn { return showSignIn(in, agents().Parse(in.Agent), caller) }), err
		})
	rest.Handle(r, rest.User, rest.Route(tag, "DELETE /me/sessions", http.StatusNoContent, "endOtherSessions", "End all your other sessions"),
		func(ctx context.Context, caller rest.Caller, _ *nothing) (*nothing, error) {
			return nil, h.Accounts.EndOtherSignIns(ctx, caller.Actor)
		})
	rest.Handle(r, rest.User, rest.Route(tag, "DELETE /me/sessions/{id}", http.StatusNoContent, "endSession", "End one of your sessions"),
		func(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
			return nil, h.Accounts.EndSignIn(ctx, caller.Actor, in.ID)
		})
}

func showSignIn(in account.SignIn, agent useragent.Info, caller rest.Caller) SignIn {
	shown := SignIn{
		ID: in.ID(), Current: in.ID() == caller.Session, Method: string(in.Method), Browser: agent.Browser, OS: agent.OS,
		CreatedAt: in.CreatedAt(), LastUsedAt: rest.OrNull(in.UsedAt), ExpiresAt: in.ExpiresAt,
	}
	if in.IP.IsValid() {
		shown.IP = in.IP.String()
	}
	return shown
}

func (h Routes) security(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[Security], error) {
	s, err := h.Accounts.Security(ctx, caller.Actor)
	shown := Security{HasPassword: s.HasPassword, RecoveryCodesLeft: s.RecoveryCodes}
	if s.Identity != nil {
		shown.Connected, shown.IdentityEmail = true, s.Identity.Email
	}
	return &rest.Reply[Security]{Body: shown}, err
}
