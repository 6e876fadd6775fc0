package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
	"github.com/hoptrail/hoptrail/internal/wholefile"
)

type importCommand struct {
	Links  importLinksCommand  `cmd:"" default:"withargs" help:"Import links: a sheet of URLs, or the export of Hoptrail or another shortener."`
	Clicks importClicksCommand `cmd:"" help:"Import the click history of links that are already here."`
}

type importFlags struct {
	File      string   `arg:"" help:"A CSV file, a workbook or NDJSON. - is standard input."`
	DryRun    bool     `help:"Report what would happen, and store nothing."`
	Result    string   `placeholder:"FILE" help:"Write each row with its short URL or its error to this .csv, .xlsx or .ndjson file."`
	Domain    string   `help:"Domain for rows that name none, or one that is not registered."`
	Map       []string `sep:"none" placeholder:"FIELD:COLUMN" help:"Say which column holds a field, such as 'url:Landing page'. Repeat for several."`
	Encoding  string   `help:"Encoding of text that has no byte-order mark, such as gbk or windows-1252. The default is UTF-8."`
	Worksheet string   `help:"Sheet of a workbook to read."`
	DateOrder string   `help:"dmy or mdy: whether the day or the month comes first in 03/04/2024."`
	TZ        string   `name:"tz" help:"IANA time zone of times that name none. The default is UTC, or the zone that a result sheet remembers."`

	transferFlags `embed:""`
}

type importLinksCommand struct {
	Tag              []string `sep:"none" help:"Put this tag on every new link. Repeat for several."`
	LinkPerRow       bool     `help:"Give each row with no slug a link of its own, even if another row has the same URL and settings."`
	TrackConversions *bool    `help:"Pass a click id on new links whose row does not say, or with =false do not. The default is the workspace's."`
	importFlags      `embed:""`
}

func (c *importLinksCommand) Run(ctx context.Context, term console) error {
	return c.run(ctx, term, transfer.Links, transfer.Choices{Tags: c.Tag, LinkPerRow: c.LinkPerRow, TrackConversions: c.TrackConversions})
}

type importClicksCommand struct {
	Slug        string `help:"Link of the rows that name none."`
	importFlags `embed:""`
}

func (c *importClicksCommand) Run(ctx context.Context, term console) error {
	return c.run(ctx, term, transfer.Clicks, transfer.Choices{Slug: c.Slug})
}

// importRun is one import, which goes either through a server's API or straight to the stores.
type importRun struct {
	kind    transfer.Kind
	options transfer.Options
	file    io.Reader
	out     transfer.Output
	term    console
}

func (f *importFlags) run(ctx context.Context, term console, kind transfer.Kind, choices transfer.Choices) error {
	choices.Map, choices.Domain, choices.DateOrder, choices.Zone = f.Map, f.Domain, sheet.DateOrder(f.DateOrder), f.TZ
	r := &importRun{kind: kind, term: term, file: term.in, options: transfer.Options{
		Choices: choices, DryRun: f.DryRun, Encoding: f.Encoding, Worksheet: f.Worksheet,
	}}
	if f.File != "-" {
		file, err := os.Open(f.File)
		if err != nil {
			return err
		}
		defer file.Close()
		r.file = file
	}
	var report *transfer.Report
	work := func(result io.Writer) (err error) {
		r.out.Sheet = result
		if f.remote() {
			report, err = r.through(ctx, f.remoteFlags)
			return err
		}
		return f.withServices(ctx, term, kind == transfer.Clicks, func(services *app.Services, actor account.Actor) error {
			report, err = r.directly(ctx, services.Transfer, actor)
			return err
		})
	}
	var err error
	if f.Result == "" {
		err = work(nil)
	} else if r.out.SheetFormat, err = formatOf(f.Result); err == nil {
		err = wholefile.Write(f.Result, func(file *os.File) error { return work(file) })
	}
	if err != nil {
		return err
	}
	return report.Print(term.out, kind)
}

func (r *importRun) begin(file *transfer.Survey) {
	bar := r.term.progress(int64(max(1, file.Rows)), "Importing", false)
	r.out.Progress = func(rows int) { _ = bar.Set(rows) }
}

func (r *importRun) directly(ctx context.Context, service *transfer.Service, actor account.Actor) (*transfer.Report, error) {
	job, err := service.Open(ctx, actor, r.kind, r.file, r.options)
	if err != nil {
		return nil, err
	}
	defer job.Close()
	r.begin(&job.File)
	return job.Run(ctx, r.out)
}

func (r *importRun) through(ctx context.Context, server remoteFlags) (*transfer.Report, error) {
	o := r.options
	query := queryOf("progress", "true", "dry_run", strconv.FormatBool(o.DryRun), "domain", o.Domain, "slug", o.Slug, "encoding", o.Encoding,
		"worksheet", o.Worksheet, "date_order", string(o.DateOrder), "tz", o.Zone, "result", string(r.out.SheetFormat))
	query["map"], query["tag"] = o.Map, o.Tags
	if o.LinkPerRow {
		query.Set("link_per_row", "true")
	}
	if o.TrackConversions != nil {
		query.Set("track_conversions", strconv.FormatBool(*o.TrackConversions))
	}
	resp, err := server.call(ctx, http.MethodPost, "/imports/"+string(r.kind), query, io.NopCloser(r.file))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	for events := json.NewDecoder(resp.Body); ; {
		var event struct {
			File    *transfer.Survey
			Done    int
			Sheet   []byte
			Report  *transfer.Report
			Problem *struct{ Detail string }
		}
		switch err := events.Decode(&event); {
		case err != nil:
			return nil, fmt.Errorf("the server's answer broke off (%w); run the same file again to carry on", err)
		case event.Report != nil:
			return event.Report, nil
		case event.Problem != nil:
			return nil, errors.New(event.Problem.Detail)
		case event.File != nil:
			r.begin(event.File)
		case event.Sheet != nil && r.out.Sheet != nil:
			if _, err := r.out.Sheet.Write(event.Sheet); err != nil {
				return nil, err
			}
		case event.Done > 0 && r.out.Progress != nil:
			r.out.Progress(event.Done)
		}
	}
}

// queryOf takes names and values in turn, and leaves out the empty values.
func queryOf(pairs ...string) url.Values {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return query
}
