package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/demo"
	"github.com/hoptrail/hoptrail/internal/link"
)

type demoCommands struct {
	Demo demoCommand `cmd:"" help:"Fill an install that has no links with a year of sample data."`
}

type demoCommand struct {
	nodeFlags       `embed:""`
	clickStoreFlags `embed:""`
	linkFlags       `embed:""`

	Clicks int64 `default:"200000" help:"How many clicks to make, bots included."`
}

func (c *demoCommand) Run(ctx context.Context, term console) error {
	if c.Clicks < 1 || c.Clicks > demo.MaxClicks {
		return fmt.Errorf("--clicks must be from 1 to %s", humanize.Comma(demo.MaxClicks))
	}
	return withStores(ctx, c.nodeFlags, c.clickStoreFlags, term, func(n *node, clicks *clickstore.Store) error {
		if err := n.refuseUnfinishedRestore(ctx); err != nil {
			return err
		}
		if holdings, err := n.store.Holdings(ctx); err != nil {
			return err
		} else if holdings == "links" {
			return errors.New("this install already has links, and sample data would mix with them; choose a new folder with --data")
		}
		links, err := n.newLinks(ctx, c.linkFlags, link.Origin{Scheme: "http", Host: "localhost"}, clicks)
		if err != nil {
			return err
		}
		bar := term.progress(c.Clicks, "Making clicks", false)
		made, err := demo.Fill(ctx, demo.Config{
			Links: links, Salts: n.store, Store: clicks, Clicks: c.Clicks, Now: time.Now(),
			Progress: func(clicks int) { _ = bar.Add(clicks) }, // A bar that cannot be drawn stops nothing.
		})
		if err != nil {
			return err
		}
		if err := n.rollUp(ctx, clicks); err != nil {
			return err
		}
		fmt.Fprintf(term.out, "Made sample data: %d links, %s clicks and %s conversions.\nTo see it, run:\n  %s\n",
			made.Links, humanize.Comma(c.Clicks), humanize.Comma(int64(made.Conversions)), serveLine(c.nodeFlags, c.clickStoreFlags))
		return nil
	})
}

// serveLine is the command that serves the same stores. It leaves out the servers' addresses, which may hold passwords.
func serveLine(node nodeFlags, clicks clickStoreFlags) string {
	line := "hoptrail serve --data " + node.Data
	if strings.ContainsAny(node.Data, " \t'\"&;()") {
		line = "hoptrail serve --data " + strconv.Quote(node.Data)
	}
	if node.MySQL != "" {
		line += " --mysql <as before>"
	}
	if clicks.ClickHouse != "" {
		line += " --clickhouse <as before>"
	}
	return line
}
