package main

import (
	"context"
	"io"

	"github.com/hoptrail/hoptrail/internal/app"
)

// healthCommand is for images, which have no other program to ask with.
type healthCommand struct {
	adminListenFlag `embed:""`
}

func (c *healthCommand) Run(ctx context.Context, term console) error {
	answer, err := app.AskReady(ctx, term.settings(c.adminListenFlag))
	if err == nil {
		_, err = io.WriteString(term.out, answer)
	}
	return err
}
