package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/clickstore"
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
	err = withStores(ctx, c.nodeFlags, c.clickStoreFlags, term, func(n *node, clicks *clickstore.Store) error {
		return backup.Target{Links: n.store, Clicks: clicks}.Restore(ctx, readWithProgress(term, "Restoring", file, info.Size()), summary)
	})
	if err != nil {
		return err
	}
	// Opening the stores again applies the migrations that came after the archive.
	err = withStores(ctx, c.nodeFlags, c.clickStoreFlags, term, func(n *node, clicks *clickstore.Store) error { return n.rollUp(ctx, clicks) })
	if err != nil {
		return fmt.Errorf("the archive is restored, and Hoptrail will prepare its reports when it runs: %w", err)
	}
	fmt.Fprintf(term.out, "Restored %s.\nStart Hoptrail now, with the same stores.\n", described)
	return nil
}
