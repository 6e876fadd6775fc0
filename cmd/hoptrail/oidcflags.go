package main

import "github.com/hoptrail/hoptrail/internal/app"

// oidcFlags name the provider of single sign-on.
type oidcFlags struct {
	OIDCIssuer       string `name:"oidc-issuer" placeholder:"URL" help:"An OpenID Connect provider to sign in through, exactly as it names itself. Register ADMIN_URL/api/v1/oidc/callback with it."`
	OIDCClientID     string `name:"oidc-client-id" placeholder:"ID" help:"Hoptrail's client id at that provider."`
	OIDCClientSecret string `name:"oidc-client-secret" placeholder:"SECRET" help:"Secret of --oidc-client-id. A public client has none."`
	OIDCName         string `name:"oidc-name" placeholder:"NAME" help:"What the sign-in button calls the provider, such as Okta."`
}

func (f oidcFlags) apply(s *app.Settings) {
	s.OIDC = app.OIDCSettings{Issuer: f.OIDCIssuer, ClientID: f.OIDCClientID, ClientSecret: f.OIDCClientSecret, Name: f.OIDCName}
}
