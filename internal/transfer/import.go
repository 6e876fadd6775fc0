package transfer

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// Options are those of one import. The zero value of each is its default.
type Options struct {
	Choices
	// DryRun reports what would happen, and stores nothing.
	DryRun bool
	// Fixes holds cells to replace, each of the form "line:column number:text".
	Fixes []string

	Encoding  string
	Worksheet string
}

// Import is a file that has been read and is ready to run. Close it afterwards.
type Import struct {
	File Survey

	service *Service
	actor   account.Actor
	kind    Kind
	options Options
	table   *sheet.Table
	// own are the file's own columns, and results those that an earlier import added to it.
	own      []int
	results  mapping
	mapping  mapping
	layout   layout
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
	im := &Import{service: s, actor: actor, kind: kind, options: options}
	// A wrong option is refused before a large file is taken in.
	err := im.applyChoices(ctx)
	if err != nil {
		return nil, err
	}
	im.table, err = sheet.Read(ctx, file, sheet.Options{Encoding: options.Encoding, Worksheet: options.Worksheet, Known: kind.knownNames()})
	if err != nil {
		return nil, err
	}
	if err := im.prepare(ctx); err != nil {
		im.Close()
		return nil, err
	}
	return im, nil
}

func (im *Import) applyChoices(ctx context.Context) error {
	c := im.options.Choices
	zone, err := time.LoadLocation(c.Zone)
	if err != nil || zone == time.Local {
		return fault.BadField("tz", "%.60q is not an IANA time zone such as Europe/Berlin.", c.Zone)
	}
	if err := link.CheckTags(c.Tags); err != nil {
		return err
	}
	im.calendar = sheet.Calendar{Order: c.DateOrder, Zone: zone}
	im.hosts, err = im.service.newHosts(ctx, im.actor.Workspace, c.Domain)
	return err
}

func (im *Import) prepare(ctx context.Context) (err error) {
	columns := im.table.Columns
	im.own, im.results = splitColumns(columns)
	if im.File.Remembered, err = im.rememberedChoices(); err != nil {
		return err
	}
	if c := im.File.Remembered; c != nil {
		// The sheet may come from another workspace, or be one of clicks that is imported as links.
		if _, err := im.hosts.directory.Usable(im.actor.Workspace, c.Domain); err != nil {
			c.Domain = ""
		}
		c.Map = slices.DeleteFunc(c.Map, func(choice string) bool {
			field, _, _ := cutChoice(choice)
			return !slices.Contains(im.kind.Fields(), field)
		})
		im.options.Choices = im.options.or(*c, columns)
		if err := im.applyChoices(ctx); err != nil {
			return err
		}
	}
	if im.mapping, im.layout, err = mapColumns(im.kind, columns, im.options.Map); err != nil {
		return err
	}
	im.File.Product = im.layout.product
	if im.kind == Links && len(im.own) == 1 && len(im.options.Map) == 0 && len(im.mapping) == 0 {
		im.mapping["url"] = im.own[0]
	}
	return cmp.Or(im.readFixes(), im.survey())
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

func (im *Import) records() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for row, err := range im.table.Rows() {
			if err == nil && row.Problem == "" {
				row.Problem = im.untouchedProblem(row)
			}
			for _, f := range im.fixes[row.Line] {
				row.Cells[f.column], row.Problem = f.text, ""
			}
			if !yield(record{row, im.mapping}, err) {
				return
			}
		}
	}
}
