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
	What       transfer.Kind `arg:"" enum:"links,clicks,conversions" help:"links, clicks or conversions."`
	File       string        `arg:"" optional:"" default:"-" help:"The .csv, .xlsx, .ndjson or .parquet file to write. The default is standard output."`
	Format     sheet.Format  `help:"csv, xlsx, ndjson or, except for links, parquet. The default follows the file's name, and is csv for standard output."`
	Tag        string        `help:"Keep only the links with this tag, or their clicks or conversions."`
	From       string        `help:"First day of the clicks or conversions, such as 2025-01-31. The default is the first one."`
	To         string        `help:"Last day of the clicks or conversions. The default is today."`
	TZ         string        `name:"tz" default:"UTC" help:"IANA time zone of those days."`
	Traffic    string        `help:"Whose clicks to export: human, bot or all. The default is all."`
	Cursor     *string       `xor:"cursor" help:"Export only what is new or changed since this cursor, and print the next one. The first is start."`
	CursorFile string        `xor:"cursor" help:"Like --cursor, with the cursor kept in this file. It is replaced once the export is whole, and a missing file means start."`

	transferFlags `embed:""`
}

func (c *exportCommand) Run(ctx context.Context, term console) error {
	switch {
	case c.What == transfer.Links && c.From+c.To != "":
		return errors.New("--from and --to are for clicks and conversions")
	case c.What == transfer.Links && (c.Cursor != nil || c.CursorFile != ""):
		return errors.New("a cursor is for clicks and conversions")
	case c.What != transfer.Clicks && c.Traffic != "":
		return errors.New("--traffic is for clicks")
	}
	cursor, err := c.readCursor()
	if err != nil {
		return err
	}
	next, err := c.save(ctx, term, cursor)
	if err != nil || cursor == "" {
		return err
	}
	out := func(w io.Writer, label string) error {
		_, err := fmt.Fprintln(w, label+next)
		return err
	}
	if c.CursorFile == "" {
		return out(term.err, "Next cursor: ")
	}
	return wholefile.Write(c.CursorFile, func(file *os.File) error { return out(file, "") })
}

// readCursor returns "" for an export without one.
func (c *exportCommand) readCursor() (string, error) {
	if c.Cursor != nil {
		return cmp.Or(*c.Cursor, transfer.Start), nil
	}
	if c.CursorFile == "" {
		return "", nil
	}
	// The saved cursor is past the rows of an earlier file, so they would never come again.
	if info, err := os.Stat(c.File); c.File != "-" && err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return "", fmt.Errorf("%s exists, and its rows may not be loaded yet: load and remove it, or give another name", c.File)
	}
	saved, err := os.ReadFile(c.CursorFile)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("--cursor-file: %w", err)
	}
	return cmp.Or(strings.TrimSpace(string(saved)), transfer.Start), nil
}

// save writes the export where it was asked for, and returns the next cursor.
func (c *exportCommand) save(ctx context.Context, term console, cursor string) (next string, err error) {
	if c.File == "-" {
		c.Format = cmp.Or(c.Format, sheet.CSV)
		return c.write(ctx, term, cursor, term.out)
	}
	if c.Format == "" && strings.EqualFold(filepath.Ext(c.File), ".parquet") {
		c.Format = sheet.Parquet
	} else if c.Format == "" {
		if c.Format, err = formatOf(c.File); err != nil {
			return "", fmt.Errorf("%w, or in .parquet for clicks and conversions", err)
		}
	}
	err = wholefile.Write(c.File, func(file *os.File) (err error) {
		bar := term.progress(-1, "Exporting", true)
		defer bar.Close()
		next, err = c.write(ctx, term, cursor, io.MultiWriter(file, bar))
		return err
	})
	return next, err
}

func (c *exportCommand) write(ctx context.Context, term console, cursor string, out io.Writer) (next string, err error) {
	if c.remote() {
		query := queryOf("format", string(c.Format), "tag", c.Tag, "from", c.From, "to", c.To, "tz", c.TZ, "traffic", c.Traffic, "cursor", cursor)
		resp, err := c.call(ctx, http.MethodGet, "/exports/"+string(c.What), query, nil)
		if err != nil {
			return "", err
		}
		defer resp.Body.Close()
		if next = resp.Header.Get(transfer.CursorHeader); next == "" && cursor != "" {
			return "", fmt.Errorf("the answer has no %s header: upgrade the server, or let your proxy pass it on", transfer.CursorHeader)
		}
		_, err = io.Copy(out, resp.Body)
		return next, err
	}
	err = c.withServices(ctx, term, true, func(services *app.Services, actor account.Actor) error {
		var filter transfer.LinkFilter
		req := stats.Request{Actor: actor, From: c.From, To: c.To, Zone: c.TZ, Traffic: cmp.Or(clickstore.Traffic(c.Traffic), clickstore.All)}
		if c.Tag != "" {
			filter.Tags = []string{c.Tag}
			req.Filters = []clickstore.Filter{{Dimension: clickstore.ByTag, Values: filter.Tags}}
		}
		if c.What == transfer.Links {
			return services.Transfer.ExportLinks(ctx, actor, filter, c.Format, out)
		}
		export, err := services.Transfer.Prepare(ctx, services.Stats, transfer.Rows{Kind: c.What, View: req, Cursor: cursor})
		if err != nil {
			return err
		}
		next = export.Next
		return export.Write(ctx, c.Format, out)
	})
	return next, err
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
