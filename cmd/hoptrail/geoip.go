package main

import (
	"context"
	"fmt"
	"io"
	"time"
)

type geoipCommands struct {
	GeoIP struct {
		Update geoipUpdateCommand `cmd:"" help:"Download city and network data into the data folder. A running server picks it up."`
	} `cmd:"" name:"geoip" help:"Manage the data that places clicks."`
}

type geoipUpdateCommand struct {
	Data string `default:"./data" help:"Folder of the embedded stores, the spool and the GeoIP files."`

	geoDownloadFlags `embed:""`
}

func (c *geoipUpdateCommand) Run(ctx context.Context, term console) error {
	settings := term.settings(c.geoDownloadFlags)
	settings.Data = c.Data
	updater := settings.GeoUpdater()
	updater.Progress = func(name string, size int64) io.Writer { return term.progress(size, name, true) }
	updated, err := updater.Update(ctx)
	for _, source := range updated {
		credit := source.Credit()
		fmt.Fprintf(term.out, "Put %s of %s in %s. %s, %s\n", source.Edition, source.Built.Format(time.DateOnly), updater.Folder, credit.Text, credit.URL)
	}
	return err
}
