package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// A report lists this many failures, as many rows with a note, and as many others. It lists fewer if they are very long.
const (
	MaxListed      = 10_000
	maxListedBytes = 8 << 20
)

// Status is what became of a link or a click.
type Status string

// The statuses.
const (
	Created   Status = "created"
	Unchanged Status = "unchanged"
	Failed    Status = "failed"
)

// Outcome is what became of one link or click. A row that names two short links has two.
type Outcome struct {
	Line     int      `json:"line" doc:"Where the row starts in the file, from 1."`
	Status   Status   `json:"status" enum:"created,unchanged,failed"`
	ShortURL string   `json:"short_url,omitempty" doc:"Left out for a failure, and in a dry run if the slug is yet to be generated."`
	URL      string   `json:"url,omitempty" doc:"A link's destination."`
	Code     string   `json:"code,omitempty" doc:"Stable, for programs to tell errors and notes apart."`
	Error    string   `json:"error,omitempty" doc:"Why the row failed."`
	Note     string   `json:"note,omitempty" doc:"What to know about a row that did not fail."`
	Field    string   `json:"field,omitempty" doc:"The field at fault, when there is one."`
	Column   string   `json:"column,omitempty" doc:"The name of the column whose cell could not be read."`
	Cells    []string `json:"cells,omitempty" doc:"A failed row as the file has it."`
}

// cellError is a cell that cannot be read as its field. Its message lacks the column's name, which failure adds.
type cellError struct{ fault *fault.Error }

func (e *cellError) Error() string { return e.fault.Message }
func (e *cellError) Unwrap() error { return e.fault }

// badCell turns an error of package sheet into one about a field.
func badCell(field string, err error) error {
	if err == nil {
		return nil
	}
	return &cellError{fault.BadField(field, "%s", err)}
}

func (im *Import) failure(err error) Outcome {
	o := Outcome{Status: Failed, Error: err.Error()}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		o.Code, o.Field = f.Code, f.Field
	}
	if cell, ok := errors.AsType[*cellError](err); ok {
		o.Column = im.table.Columns[im.mapping[o.Field]]
		o.Error = fmt.Sprintf("In %s, %s.", im.nameOf(o.Field), cell)
	}
	return o
}

// nameOf names a field as the user knows it: by its column in the file, if it has one.
func (im *Import) nameOf(field string) string {
	if column, ok := im.mapping[field]; ok {
		return fmt.Sprintf("%.60q", im.table.Columns[column])
	}
	return field
}

// fault is the error of a row that could not be split into cells.
func (r record) fault() error { return fault.New(fault.Invalid, "unreadable_row", "%s", r.Problem) }

// remark adds to the note. The first remark gives the code.
func (o *Outcome) remark(code, note string) {
	o.Code, o.Note = cmp.Or(o.Code, code), strings.TrimSpace(o.Note+" "+note)
}

// Report counts the links or clicks of an import.
type Report struct {
	DryRun    bool            `json:"dry_run"`
	Created   int             `json:"created"`
	Unchanged int             `json:"unchanged" doc:"Those that were here already."`
	Failed    int             `json:"failed"`
	Shared    int             `json:"shared,omitempty" doc:"Rows that have the link of an earlier row. With link_per_row each gets its own."`
	Balances  int             `json:"balances_added,omitempty" doc:"Links that were here already without an opening balance, and get the file's."`
	Rows      []Outcome       `json:"rows" doc:"In the file's order: up to 10,000 failures, as many rows with a note, and as many others. The result sheet has all."`
	Truncated bool            `json:"rows_truncated"`
	Domains   []Unregistered  `json:"unregistered_domains"`
	DateOrder sheet.DateOrder `json:"date_order,omitempty" enum:"dmy,mdy" doc:"How dates such as 03/04/2024 were read."`
	File      Survey          `json:"file"`

	failures, notes, others listing
}

// Unregistered is a domain of the file that the workspace does not have.
type Unregistered struct {
	Host  string `json:"host"`
	Count int    `json:"count" doc:"How many of the file's links or clicks are on it."`
	Used  string `json:"used" doc:"The domain that took its place."`
}

type listing struct{ count, bytes int }

func (r *Report) add(row sheet.Row, outcomes []Outcome) {
	for _, o := range outcomes {
		room := &r.others
		switch o.Code {
		case "shared_link":
			r.Shared++
		case "balance_added":
			r.Balances++
		case "", "unregistered_domain":
		default:
			room = &r.notes
		}
		switch o.Line = row.Line; o.Status {
		case Created:
			r.Created++
		case Unchanged:
			r.Unchanged++
		case Failed:
			r.Failed++
			room, o.Cells = &r.failures, row.Cells
		}
		if room.count == MaxListed || room.bytes > maxListedBytes {
			r.Truncated = true
			continue
		}
		room.count++
		for _, cell := range row.Cells {
			room.bytes += len(cell) + cellOverhead
		}
		r.Rows = append(r.Rows, o)
	}
}
