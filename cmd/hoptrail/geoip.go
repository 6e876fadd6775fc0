package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
)

type geoipCommands struct {
	GeoIP struct {
		Update geoipUpdateCommand `cmd:"" help:"Download city and network data into the data folder. A running server picks it up."`
	} `cmd:"" name:"geoip" help:"Manage the data that places clicks."`
}

// geoDownloadFlags say where GeoIP files come from when someone asks for a download.
type geoDownloadFlags struct {
	MaxMindKey  string `name:"maxmind-key" placeholder:"KEY" help:"MaxMind licence key, to download GeoLite2 in place of DB-IP Lite."`
	GeoIPMirror string `name:"geoip-mirror" placeholder:"URL" help:"A server to download GeoIP files from, with the same paths as their publisher's."`
}

func (f geoDownloadFlags) updater(data string) *geo.Updater {
	return &geo.Updater{Folder: geoFolder(data), Key: f.MaxMindKey, Mirror: f.GeoIPMirror}
}

type geoipUpdateCommand struct {
	Data string `default:"./data" help:"Folder of the embedded stores, the spool and the GeoIP files."`

	geoDownloadFlags `embed:""`
}

func (c *geoipUpdateCommand) Run(ctx context.Context, term console) error {
	updater := c.updater(c.Data)
	updater.Progress = func(name string, size int64) io.Writer { return term.progress(size, name, true) }
	updated, err := updater.Update(ctx)
	for _, source := range updated {
		credit := source.Credit()
		fmt.Fprintf(term.out, "Put %s of %s in %s. %s, %s\n", source.Edition, source.Built.Format(time.DateOnly), updater.Folder, credit.Text, credit.URL)
	}
	return err
}

func (n *node) wireGeoIP(_ context.Context, _ apiFlags, config *api.Config) error {
	config.GeoIP, config.GeoIPUpdater = n.places, n.flags.updater(n.flags.Data)
	return nil
}
