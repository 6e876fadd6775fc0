package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hoptrail/hoptrail/pkg/backup"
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
	err = c.withStores(ctx, term, func(n *node, clicks backup.ClickTarget) error {
		return backup.Target{Links: n.store, Clicks: clicks}.Restore(ctx, readWithProgress(term, "Restoring", file, info.Size()), summary)
	})
	if err != nil {
		return err
	}
	// Opening the stores again applies the migrations that came after the archive.
	if err := c.withStores(ctx, term, func(*node, backup.ClickTarget) error { return nil }); err != nil {
		return err
	}
	fmt.Fprintf(term.out, "Restored %s.\nStart Hoptrail now, with the same stores.\n", described)
	return nil
}

func (c *restoreCommand) withStores(ctx context.Context, term console, use func(*node, backup.ClickTarget) error) error {
	return withNode(ctx, c.nodeFlags, term, func(n *node) error {
		if err := n.claimData(); err != nil {
			return err
		}
		clicks, err := n.openClickStore(ctx, c.clickStoreFlags)
		if err != nil {
			return err
		}
		return use(n, clicks)
	})
}
