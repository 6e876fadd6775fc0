package main

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/account"
)

type accountFlags struct {
	InitialAPIKey string `name:"initial-api-key" placeholder:"KEY" help:"On the first start only, becomes an API key with full rights in the first workspace and over the instance."`
}

func (n *node) accounts() *account.Service {
	return account.NewService(n.store, n.log, func() time.Time { return time.Now().UTC().Truncate(time.Millisecond) })
}

func (n *node) wireAccounts(ctx context.Context, flags apiFlags, config *api.Config) error {
	config.Accounts, config.Instance = n.accounts(), n.store
	return config.Accounts.Start(ctx, flags.InitialAPIKey)
}

// setupLink returns the address at which the first owner signs up, or "" once they have.
func (n *node) setupLink(ctx context.Context, addrs addresses) (string, error) {
	token, err := n.accounts().SetupToken(ctx)
	if err != nil || token == "" {
		return "", err
	}
	return addrs.adminURL + "/setup?token=" + token, nil
}
