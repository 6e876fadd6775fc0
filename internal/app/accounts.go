package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

func (n *node) newAccounts() *account.Service {
	return account.NewService(n.store, n.log, func() time.Time { return time.Now().UTC().Truncate(time.Millisecond) })
}

// printSetupLink prints the address at which the first owner signs up, until they have.
func printSetupLink(ctx context.Context, out io.Writer, accounts *account.Service, addrs addresses) error {
	token, err := accounts.SetupToken(ctx, account.Operator("hoptrail"))
	if token != "" {
		fmt.Fprintf(out, "\nOpen this link to create the first owner:\n  %s/setup?token=%s\n", addrs.adminURL, token)
	}
	return err
}

// ResetPassword gives a user a new random password, and reports whether they still need a two-factor code. It opens only
// the link store, which a running server does not hold for itself.
func ResetPassword(ctx context.Context, s Settings, email string, removeTwoFactor bool) (password string, needsCode bool, err error) {
	s.Existing = true
	if err := s.requireLinkStore(); err != nil {
		return "", false, err
	}
	n := newNode(s)
	defer func() { err = errors.Join(err, n.stop()) }()
	if err := n.openLinkStore(ctx); err != nil {
		return "", false, err
	}
	accounts, operator := n.newAccounts(), account.Operator("hoptrail reset-password")
	user, err := accounts.UserByEmail(ctx, operator, email)
	if err != nil {
		return "", false, err
	}
	// The password changes first, so that the old one never works without a code.
	if password, err = accounts.ResetPassword(ctx, operator, email); err != nil || !removeTwoFactor {
		return password, user.TwoFactor(), err
	}
	return password, false, accounts.RemoveTwoFactor(ctx, operator, user.ID)
}
