package main

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/hoptrail/hoptrail/internal/app"
)

// doctorCommand takes all of serve's flags, so that the server's command line can be repeated.
type doctorCommand struct {
	serveCommand `embed:""`
}

func (c *doctorCommand) Run(ctx context.Context, term console, parsed *kong.Context) error {
	settings, err := c.settings(term, parsed)
	if err != nil {
		return err
	}
	return app.Doctor(ctx, settings, term.out)
}
