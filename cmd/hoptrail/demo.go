package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/demo"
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
	settings := term.settings(c.nodeFlags, c.clickStoreFlags, c.linkFlags)
	bar := term.progress(c.Clicks, "Making clicks", false)
	made, err := app.FillWithSamples(ctx, settings, c.Clicks, func(clicks int) { _ = bar.Add(clicks) }) // A bar that cannot be drawn stops nothing.
	if err != nil {
		return err
	}
	if err := rollUp(ctx, settings, term); err != nil {
		return err
	}
	fmt.Fprintf(term.out, "Made sample data: %d links, %s clicks and %s conversions.\nTo see it, run:\n  %s\n",
		made.Links, humanize.Comma(c.Clicks), humanize.Comma(int64(made.Conversions)), serveLine(c.nodeFlags, c.clickStoreFlags))
	return nil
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
	if clicks.ClickHouseCluster != "" {
		line += " --clickhouse-cluster " + clicks.ClickHouseCluster
	}
	return line
}
