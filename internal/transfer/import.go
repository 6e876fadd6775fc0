package transfer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// sampleRows is how many of each column's values a preview shows.
const sampleRows = 3

// Options are the choices of one import. The zero value of each is its default.
type Options struct {
	// DryRun reports what would happen, and stores nothing.
	DryRun bool
	// Domain stands for the rows that name no domain, or one that is not registered.
	Domain string
	// Slug names the link of the clicks that name none.
	Slug string
	// Map holds choices of the form "field:column". With no column, the field is left out.
	Map []string
	// Fixes holds cells to replace, each of the form "line:column number:text".
	Fixes []string

	Encoding  string
	Worksheet string
	DateOrder sheet.DateOrder
	// Zone is the IANA time zone of times that name none.
	Zone string
}

// Survey describes what was found in a file.
type Survey struct {
	Format          sheet.Format `json:"format" enum:"csv,xlsx,ndjson"`
	Product         string       `json:"product,omitempty" doc:"Whose export the file is, if that is known."`
	Worksheet       string       `json:"worksheet,omitempty" doc:"The sheet of a workbook that was read."`
	OtherWorksheets []string     `json:"other_worksheets,omitempty" doc:"Sheets that have rows and were not read."`
	Rows            int          `json:"row_count"`
	Columns         []Column     `json:"columns"`
}

// Column is a column of a file, and the field that it is read as.
type Column struct {
	Name    string   `json:"name"`
	Field   string   `json:"field,omitempty" doc:"Left out if the column is not used."`
	Samples []string `json:"samples" doc:"Its first values."`
}

// Import is a file that has been read and is ready to run. Close it afterwards.
type Import struct {
	File Survey

	service  *Service
	actor    account.Actor
	kind     Kind
	options  Options
	table    *sheet.Table
	mapping  mapping
	fixes    map[int][]fix
	calendar sheet.Calendar
	counter  sheet.Counter
	hosts    *hosts
}

type fix struct {
	column int
	text   string
}

// Open reads a file, and finds out what its columns are.
func (s *Service) Open(ctx context.Context, actor account.Actor, kind Kind, file io.Reader, options Options) (*Import, error) {
	if err := actor.MayEdit(); err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(options.Zone)
	if err != nil || zone == time.Local {
		return nil, fault.BadField("tz", "%.60q is not an IANA time zone such as Europe/Berlin.", options.Zone)
	}
	im := &Import{service: s, actor: actor, kind: kind, options: options, calendar: sheet.Calendar{Order: options.DateOrder, Zone: zone}}
	if im.hosts, err = s.newHosts(ctx, actor.Workspace, options.Domain); err != nil {
		return nil, err
	}
	im.table, err = sheet.Read(ctx, file, sheet.Options{Encoding: options.Encoding, Worksheet: options.Worksheet, Known: kind.knownNames()})
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(im.readFixes(), im.describe()); err != nil {
		im.Close()
		return nil, err
	}
	return im, nil
}

// Close frees the disk that the file takes.
func (im *Import) Close() error { return im.table.Close() }

func (im *Import) readFixes() error {
	im.fixes = map[int][]fix{}
	for _, given := range im.options.Fixes {
		lineText, rest, _ := strings.Cut(given, ":")
		columnText, text, found := strings.Cut(rest, ":")
		line, _ := strconv.Atoi(lineText) // What is no number is 0, and refused below.
		column, _ := strconv.Atoi(columnText)
		if !found || line < 1 || column < 1 || column > len(im.table.Columns) {
			return fault.BadField("fix", "%.60q is not a line, a column's number and a text, with colons between them.", given)
		}
		im.fixes[line] = append(im.fixes[line], fix{column - 1, text})
	}
	return nil
}

func (im *Import) describe() (err error) {
	t := im.table
	im.File = Survey{Format: t.Format, Worksheet: t.Worksheet, OtherWorksheets: t.OtherWorksheets, Rows: t.Len}
	if im.mapping, im.File.Product, err = mapColumns(im.kind, t.Columns, im.options.Map); err != nil {
		return err
	}
	if own := ownColumns(t.Columns); im.kind == Links && len(own) == 1 && len(im.options.Map) == 0 && len(im.mapping) == 0 {
		im.mapping["url"] = own[0]
	}
	for i, name := range t.Columns {
		im.File.Columns = append(im.File.Columns, Column{Name: name, Field: im.mapping.fieldOf(i), Samples: []string{}})
	}
	seen := 0
	for r, err := range im.records() {
		if seen++; err != nil || seen > 100 {
			return err
		}
		for i, cell := range r.Cells {
			if c := &im.File.Columns[i]; len(c.Samples) < sampleRows && c.Field != "password" && strings.TrimSpace(cell) != "" {
				c.Samples = append(c.Samples, fmt.Sprintf("%.200s", cell))
			}
		}
	}
	return nil
}

func (im *Import) records() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for row, err := range im.table.Rows() {
			for _, f := range im.fixes[row.Line] {
				row.Cells[f.column], row.Problem = f.text, ""
			}
			if !yield(record{row, im.mapping}, err) {
				return
			}
		}
	}
}
