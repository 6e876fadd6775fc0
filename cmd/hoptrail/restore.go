package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hoptrail/hoptrail/internal/app"
)

type restoreCommand struct {
	nodeFlags       `embed:""`
	clickStoreFlags `embed:""`

	Check bool   `help:"Only check that the archive is whole, and say what it holds."`
	File  string `arg:"" type:"existingfile" help:"The archive."`
}

func (c *restoreCommand) Run(ctx context.Context, term console) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	summary, err := verifyArchive(ctx, term, file)
	if err != nil {
		return err
	}
	described := fmt.Sprintf("%s, as of %s", contents(summary), summary.Created.Format(time.RFC3339))
	if c.Check {
		fmt.Fprintf(term.out, "The archive is whole: %s.\n", described)
		return nil
	}
	settings := term.settings(c.nodeFlags, c.clickStoreFlags)
	if err := app.Restore(ctx, settings, readWithProgress(term, "Restoring", file, info.Size()), summary); err != nil {
		return err
	}
	if err := rollUp(ctx, settings, term); err != nil {
		return fmt.Errorf("the archive is restored, and Hoptrail will prepare its reports when it runs: %w", err)
	}
	fmt.Fprintf(term.out, "Restored %s.\nStart Hoptrail now, with the same stores.\n", described)
	return nil
}

func rollUp(ctx context.Context, settings app.Settings, term console) error {
	bar := term.progress(100, "Preparing reports", false)
	return app.RollUp(ctx, settings, func(done, total int) { _ = bar.Set(100 * done / total) }) // A bar that cannot be drawn stops nothing.
}
