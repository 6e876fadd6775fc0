package main

import (
	"context"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/fault"
)

type accountCommands struct {
	ResetPassword resetPasswordCommand `cmd:"" help:"Give a user a new random password, print it, and end their sessions."`
}

type resetPasswordCommand struct {
	nodeFlags `embed:""`

	Email string `arg:"" help:"The user's e-mail address."`
}

func (c *resetPasswordCommand) Run(ctx context.Context, term console) error {
	password, err := app.ResetPassword(ctx, term.settings(c.nodeFlags), c.Email)
	if fault.KindOf(err) == fault.NotFound {
		return fmt.Errorf("no user has the address %q; check it, and that --data or --mysql is the same as the server's", c.Email)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(term.out, "New password: %s\nSign in with it, then change it under Settings.\n", password)
	return err
}
