package transfer

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// A report lists this many failures, and as many other outcomes. Very long rows use the room up sooner.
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
	Cells    []string `json:"cells,omitempty" doc:"A failed row as the file has it."`
}

func failure(err error) Outcome {
	o := Outcome{Status: Failed, Error: err.Error()}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		o.Code, o.Field = f.Code, f.Field
	}
	return o
}

// fault is the error of a row that could not be split into cells.
func (r record) fault() error { return fault.New(fault.Invalid, "unreadable_row", "%s", r.Problem) }

// remark adds to the note. The first remark gives the code.
func (o *Outcome) remark(code, note string) {
	o.Code, o.Note = cmp.Or(o.Code, code), strings.TrimSpace(o.Note+" "+note)
}

// badCell turns an error of package sheet into a fault about a field.
func badCell(field string, err error) error {
	if err == nil {
		return nil
	}
	return fault.BadField(field, "In %s, %s.", field, err)
}

// Report counts the links or clicks of an import.
type Report struct {
	DryRun    bool            `json:"dry_run"`
	Created   int             `json:"created"`
	Unchanged int             `json:"unchanged" doc:"Those that were here already."`
	Failed    int             `json:"failed"`
	Rows      []Outcome       `json:"rows" doc:"In the file's order: up to 10,000 failures, and as many others. The result sheet has all."`
	Truncated bool            `json:"rows_truncated"`
	Domains   []Unregistered  `json:"unregistered_domains"`
	DateOrder sheet.DateOrder `json:"date_order,omitempty" enum:"dmy,mdy" doc:"How dates such as 03/04/2024 were read."`
	File      Survey          `json:"file"`

	failures, others listing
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
