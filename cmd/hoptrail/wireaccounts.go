package main

import (
	"context"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/pkg/account"
	"github.com/hoptrail/hoptrail/pkg/fault"
)

type accountFlags struct {
	InitialAPIKey string `name:"initial-api-key" placeholder:"KEY" help:"On the first start only, becomes an API key with full rights in the first workspace and over the instance."`
}

type accountCommands struct {
	ResetPassword resetPasswordCommand `cmd:"" help:"Give a user a new random password, print it, and end their sessions."`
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

// resetPasswordCommand opens only the link store, which a running server does not hold for itself.
type resetPasswordCommand struct {
	nodeFlags `embed:""`

	Email string `arg:"" help:"The user's e-mail address."`
}

func (c *resetPasswordCommand) Run(ctx context.Context, term console) error {
	return withNode(ctx, c.nodeFlags, term, func(n *node) error {
		password, err := n.accounts().ResetPassword(ctx, c.Email)
		if fault.KindOf(err) == fault.NotFound {
			return fmt.Errorf("no user has the address %q; check it, and that --data or --mysql is the same as the server's", c.Email)
		}
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(term.out, "New password: %s\nSign in with it, then change it under Settings.\n", password)
		return err
	})
}
