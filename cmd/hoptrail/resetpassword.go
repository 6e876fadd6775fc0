package main

import (
	"context"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/fault"
)

type accountCommands struct {
	ResetPassword resetPasswordCommand `cmd:"" help:"Give a user a new random password, print it, and end their sessions. It works for a day even if passwords are off."`
}

type resetPasswordCommand struct {
	nodeFlags `embed:""`

	Email           string `arg:"" help:"The user's e-mail address."`
	RemoveTwoFactor bool   `env:"-" help:"Also turn the user's two-factor codes off, when the phone and the recovery codes are lost."`
}

func (c *resetPasswordCommand) Run(ctx context.Context, term console) error {
	password, needsCode, err := app.ResetPassword(ctx, term.settings(c.nodeFlags), c.Email, c.RemoveTwoFactor)
	if fault.KindOf(err) == fault.NotFound {
		return fmt.Errorf("no user has the address %q; check it, and that --data or --mysql is the same as the server's", c.Email)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(term.out, "New password: %s\nSign in with it, then change it under Settings.\n", password)
	if needsCode {
		fmt.Fprintln(term.out, "A two-factor code is still needed. If there is none, run this again with --remove-two-factor.")
	}
	return err
}
