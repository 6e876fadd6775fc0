package app

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/oidc"
)

// OIDCSettings name the provider of single sign-on.
type OIDCSettings = oidc.Settings

// startAccounts gives the accounts what only a serving API has: the dashboard's address, and the provider.
func (n *node) startAccounts(ctx context.Context, accounts *account.Service, adminURL string) error {
	accounts.AdminURL = adminURL
	if n.settings.OIDC != (OIDCSettings{}) {
		provider, err := oidc.New(n.settings.OIDC, adminURL+api.OIDCCallbackPath)
		if err != nil {
			return err
		}
		accounts.Provider = provider
	}
	n.onStop(func() error {
		accounts.AwaitMail()
		return nil
	})
	return accounts.Start(ctx, n.settings.InitialAPIKey)
}
