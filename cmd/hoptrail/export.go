package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
	"github.com/hoptrail/hoptrail/internal/wholefile"
)

type exportCommand struct {
	What   transfer.Kind `arg:"" enum:"links,clicks" help:"links or clicks."`
	File   string        `arg:"" optional:"" default:"-" help:"The .csv, .xlsx or .ndjson file to write. The default is standard output."`
	Format sheet.Format  `help:"csv, xlsx or ndjson. The default follows the file's name, and is csv for standard output."`
	Tag    string        `help:"Keep only the links with this tag, or their clicks."`
	From   string        `help:"First day of the clicks, such as 2025-01-31. The default is the first click."`
	To     string        `help:"Last day of the clicks. The default is today."`
	TZ     string        `name:"tz" default:"UTC" help:"IANA time zone of those days."`

	transferFlags `embed:""`
}

func (c *exportCommand) Run(ctx context.Context, term console) (err error) {
	if c.What == transfer.Links && c.From+c.To != "" {
		return errors.New("--from and --to are for clicks")
	}
	if c.File == "-" {
		c.Format = cmp.Or(c.Format, sheet.CSV)
		return c.write(ctx, term, term.out)
	}
	if c.Format == "" {
		if c.Format, err = formatOf(c.File); err != nil {
			return err
		}
	}
	return wholefile.Write(c.File, func(file *os.File) error {
		bar := term.progress(-1, "Exporting", true)
		defer bar.Close()
		return c.write(ctx, term, io.MultiWriter(file, bar))
	})
}

func (c *exportCommand) write(ctx context.Context, term console, out io.Writer) error {
	if c.remote() {
		query := queryOf("format", string(c.Format), "tag", c.Tag, "from", c.From, "to", c.To, "tz", c.TZ)
		resp, err := c.call(ctx, http.MethodGet, "/exports/"+string(c.What), query, nil)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(out, resp.Body)
		return err
	}
	return c.withServices(ctx, term, true, func(services *app.Services, actor account.Actor) error {
		var filter transfer.LinkFilter
		req := stats.Request{Actor: actor, From: cmp.Or(c.From, stats.Beginning), To: c.To, Zone: c.TZ, Traffic: clickstore.All}
		if c.Tag != "" {
			filter.Tags = []string{c.Tag}
			req.Filters = []clickstore.Filter{{Dimension: clickstore.ByTag, Values: filter.Tags}}
		}
		if c.What == transfer.Links {
			return services.Transfer.ExportLinks(ctx, actor, filter, c.Format, out)
		}
		q, err := services.Stats.Resolve(ctx, req)
		if err != nil {
			return err
		}
		return services.Transfer.ExportClicks(ctx, q, c.Format, out)
	})
}

func formatOf(path string) (sheet.Format, error) {
	switch format := sheet.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); format {
	case sheet.CSV, sheet.XLSX, sheet.NDJSON:
		return format, nil
	case "jsonl":
		return sheet.NDJSON, nil
	default:
		return "", fmt.Errorf("the name %s does not end in .csv, .xlsx or .ndjson", path)
	}
}
