package accounts

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// SignInMethods are the ways in that the sign-in page offers.
type SignInMethods struct {
	Passwords   bool   `json:"passwords"`
	ResetByMail bool   `json:"reset_by_mail" doc:"POST /password-reset can send mail."`
	OIDC        bool   `json:"oidc" doc:"There is an OpenID Connect provider."`
	OIDCName    string `json:"oidc_name" doc:"What people know it as. May be empty."`
}

// SignInPolicy is how people get into the instance.
type SignInPolicy struct {
	Passwords   bool         `json:"passwords"`
	Issuer      string       `json:"issuer" doc:"The OpenID Connect provider, or empty for none."`
	RedirectURI string       `json:"redirect_uri" doc:"What to register with the provider."`
	MailDomains []MailDomain `json:"mail_domains"`
	Unconnected []string     `json:"unconnected" doc:"The addresses of the users who have no identity at the provider."`
}

// SignInPolicyRequest turns passwords on or off.
type SignInPolicyRequest struct {
	Passwords bool `json:"passwords"`
}

// MailDomain lets everyone for whom the provider has verified an address at a domain into a workspace.
type MailDomain struct {
	ID         string    `json:"id"`
	MailDomain string    `json:"mail_domain"`
	Workspace  Workspace `json:"workspace"`
	Role       string    `json:"role" enum:"viewer,editor,owner"`
}

// MailDomainRequest lets a mail domain in, or changes the role that its newcomers get.
type MailDomainRequest struct {
	RoleRequest
	MailDomain  string `json:"mail_domain" maxLength:"254" doc:"Such as example.com. Its subdomains are not included."`
	WorkspaceID string `json:"workspace_id" doc:"A workspace that you own."`
}

func (h Routes) mountPolicy(r *rest.Router) {
	const tag = "Admin"
	rest.Handle(r, rest.Admin, rest.Route(tag, "GET /admin/sign-in", http.StatusOK, "getSignInPolicy", "See how people sign in"), h.policy)
	rest.Handle(r, rest.Admin, rest.Route(tag, "PATCH /admin/sign-in", http.StatusOK, "setSignInPolicy", "Turn passwords on or off"),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body SignInPolicyRequest }) (*rest.Reply[SignInPolicy], error) {
			if err := h.Accounts.SetPasswords(ctx, caller.Actor, in.Body.Passwords); err != nil {
				return nil, err
			}
			return h.policy(ctx, caller, nil)
		})
	rest.Handle(r, rest.Admin, rest.Route(tag, "POST /admin/mail-domains", http.StatusOK, "admitMailDomain", "Let a mail domain into a workspace"),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body MailDomainRequest }) (*rest.Reply[MailDomain], error) {
			d, err := h.Accounts.AdmitMailDomain(ctx, caller.Actor, in.Body.MailDomain, rest.ParseID(in.Body.WorkspaceID), account.ParseRole(in.Body.Role))
			return &rest.Reply[MailDomain]{Body: showMailDomain(d)}, err
		})
	rest.Handle(r, rest.Admin, rest.Route(tag, "DELETE /admin/mail-domains/{id}", http.StatusNoContent, "removeMailDomain", "Stop letting a mail domain in"),
		func(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
			return nil, h.Accounts.RemoveMailDomain(ctx, caller.Actor, rest.ParseID(in.ID))
		})
}

func showMailDomain(d account.MailDomain) MailDomain {
	return MailDomain{ID: rest.ID(d.ID), MailDomain: d.Domain, Workspace: showWorkspace(d.Workspace), Role: d.Role.String()}
}

func (h Routes) policy(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[SignInPolicy], error) {
	p, err := h.Accounts.Policy(ctx, caller.Actor)
	shown := SignInPolicy{Passwords: p.Passwords, RedirectURI: h.AdminURL + CallbackPath, MailDomains: []MailDomain{}, Unconnected: []string{}}
	if h.Accounts.Provider != nil {
		shown.Issuer = h.Accounts.Provider.Issuer()
	}
	for _, d := range p.MailDomains {
		shown.MailDomains = append(shown.MailDomains, showMailDomain(d))
	}
	for _, user := range p.Unconnected {
		shown.Unconnected = append(shown.Unconnected, user.Email)
	}
	return &rest.Reply[SignInPolicy]{Body: shown}, err
}

func (h Routes) signInMethods(ctx context.Context) (SignInMethods, error) {
	passwords, err := h.Accounts.PasswordsOn(ctx)
	methods := SignInMethods{Passwords: passwords, ResetByMail: h.Accounts.Mailer != nil}
	if provider := h.Accounts.Provider; provider != nil {
		methods.OIDC, methods.OIDCName = true, provider.Name()
	}
	return methods, err
}
