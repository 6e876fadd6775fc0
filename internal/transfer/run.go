package transfer

import (
	"cmp"
	"context"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// headingDate matches the dates in a heading such as "Engagements (10/14/2026 - 11/12/2026)".
var headingDate = regexp.MustCompile(`\d{1,2}/\d{1,2}/\d{4}`)

// learnSpelling goes through the whole file to see how it spells dates and numbers, since one cell may not show it.
func (im *Import) learnSpelling(ctx context.Context, dates, numbers []string) error {
	for r, err := range im.records() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		// The dates of a link that is here already will not be needed, however a spreadsheet has rewritten them.
		done := im.kind == Links && len(im.resultURLs(r.Row)) > 0 && im.result(r.Row, resultStatus) != string(Failed)
		for _, field := range dates {
			if done {
				im.calendar.Hint(r.text(field))
			} else {
				im.calendar.Observe(r.Line, r.text(field))
			}
		}
		for _, field := range numbers {
			im.counter.Observe(r.text(field))
		}
	}
	if im.calendar.Decide() == nil {
		return nil
	}
	// The heading comes last, because a spreadsheet that rewrites the cells in its own order leaves the heading alone.
	for _, date := range headingDate.FindAllString(strings.Join(im.table.Columns, " "), -1) {
		im.calendar.Hint(date)
	}
	return im.calendar.Decide()
}

// Output is where a run goes as it works. Each part is optional.
type Output struct {
	// Progress is told how many rows are done.
	Progress func(rows int)
	// Sheet receives the result sheet, in SheetFormat.
	Sheet       io.Writer
	SheetFormat sheet.Format
}

// importer stores the rows of one kind of file.
type importer interface {
	// store returns the outcomes of each record, of which there is at least one.
	store(ctx context.Context, batch []record) ([][]Outcome, error)
}

// Run imports the file. An error before any progress means that nothing was stored; after it, running the file
// again carries on.
func (im *Import) Run(ctx context.Context, out Output) (*Report, error) {
	start := im.startLinks
	if im.kind == Clicks {
		start = im.startClicks
	}
	rows, err := start(ctx)
	if err != nil {
		return nil, err
	}
	results, err := im.newResultSheet(out)
	if err != nil {
		return nil, err
	}
	defer results.close()
	report, done := &Report{DryRun: im.options.DryRun, DateOrder: im.calendar.Order, File: im.File, Rows: []Outcome{}}, 0
	for batch, err := range im.batches() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		outcomes, err := rows.store(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i, r := range batch {
			if o := &outcomes[i][0]; im.table.Padded && o.Status == Created {
				o.remark("extra_separator", "This file's rows have more separators than its header. Check that no text with a separator in it was cut in two.")
			}
			report.add(r.Row, outcomes[i])
			if err := results.add(r.Row, outcomes[i]); err != nil {
				return nil, err
			}
		}
		if done += len(batch); out.Progress != nil {
			out.Progress(done)
		}
	}
	report.Domains = im.hosts.unregistered()
	return report, results.finish()
}

// A batch ends early once its cells take batchBytes of memory. Each cell takes cellOverhead beside its text.
const batchBytes, cellOverhead = 8 << 20, 16

// Batches start small, so that progress shows soon. They grow with the file, because a commit writes every index page
// that it touched, and in a large batch many links share each page.
const firstBatch, largestBatch = 1000, 10_000

func (im *Import) batches() iter.Seq2[[]record, error] {
	return func(yield func([]record, error) bool) {
		var batch []record
		bytes, done := 0, 0
		for r, err := range im.records() {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, cell := range r.Cells {
				bytes += len(cell) + cellOverhead
			}
			if batch = append(batch, r); len(batch) == min(max(done/10, firstBatch), largestBatch) || bytes > batchBytes {
				if !yield(batch, nil) {
					return
				}
				batch, bytes, done = batch[:0], 0, done+len(batch)
			}
		}
		if len(batch) > 0 {
			yield(batch, nil)
		}
	}
}
