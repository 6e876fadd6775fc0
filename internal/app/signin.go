package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/oidc"
)

// OIDCSettings name the provider of single sign-on.
type OIDCSettings = oidc.Settings

// startAccounts gives the accounts what only a serving API has: the dashboard's address, the provider and mail.
func (n *node) startAccounts(ctx context.Context, accounts *account.Service, adminURL string) error {
	accounts.AdminURL = adminURL
	if n.settings.OIDC != (OIDCSettings{}) {
		provider, err := oidc.New(n.settings.OIDC, adminURL+api.OIDCCallbackPath)
		if err != nil {
			return err
		}
		accounts.Provider = provider
	}
	if n.mail != nil {
		letters := mail.Accounts{Outbox: n.store, Now: time.Now}
		accounts.Mailer, accounts.InvitationMailer = letters, letters
	}
	n.onStop(func() error {
		accounts.AwaitMail()
		return nil
	})
	return accounts.Start(ctx, n.settings.InitialAPIKey)
}
