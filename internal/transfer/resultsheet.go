package transfer

import (
	"slices"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// The columns that a result sheet adds to a file's own.
const (
	resultStatus   = "result_status"
	resultShortURL = "result_short_url"
	resultMessage  = "result_message"
	resultLine     = "result_line"
)

var resultColumns = []string{resultStatus, resultShortURL, resultMessage, resultLine}

// splitColumns tells a file's own columns from those that an earlier import added.
func splitColumns(columns []string) (own []int, results mapping) {
	results = mapping{}
	for i, name := range columns {
		if at := slices.IndexFunc(resultColumns, func(added string) bool { return plainName(added) == plainName(name) }); at >= 0 {
			results[resultColumns[at]] = i
		} else {
			own = append(own, i)
		}
	}
	return own, results
}

// resultSheet repeats each row of a file with its outcome. Without a writer it does nothing.
type resultSheet struct {
	*Import
	writer  sheet.Writer
	choices string
	written int
	cells   []any
}

func (im *Import) newResultSheet(out Output) (s *resultSheet, err error) {
	s = &resultSheet{Import: im, choices: im.worthRemembering().remark()}
	if out.Sheet == nil {
		return s, nil
	}
	if err := out.SheetFormat.Holds(int64(im.table.Len)); err != nil {
		return nil, err
	}
	var names []string
	for _, column := range im.own {
		names = append(names, im.table.Columns[column])
	}
	s.writer, err = sheet.NewWriter(out.Sheet, out.SheetFormat, append(names, resultColumns...))
	if book, ok := s.writer.(*sheet.Workbook); ok {
		// One overlong cell, which has failed its row anyway, must not end the import.
		book.CutLongCells = true
	}
	return s, err
}

func (s *resultSheet) add(row sheet.Row, outcomes []Outcome) error {
	if s.writer == nil {
		return nil
	}
	status := Unchanged
	var urls, messages []string
	for _, o := range outcomes {
		if status != Failed && o.Status != Unchanged {
			status = o.Status
		}
		urls = append(urls, o.ShortURL)
		if message := o.Error + o.Note; !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	if unsplitProblem.MatchString(row.Problem) {
		messages = append(messages, s.checksumRemark(row))
	}
	// The failed rows may be all that someone keeps of the sheet, and the last row serves a sheet that has none.
	if s.written++; status == Failed || s.written == s.table.Len {
		messages = append(messages, s.choices)
	}
	s.cells = s.cells[:0]
	for _, column := range s.own {
		cell := row.Cells[column]
		if status == Failed && row.Problem == "" {
			cell = s.keptCell(column, cell)
		}
		s.cells = append(s.cells, cell)
	}
	return s.writer.Write(append(s.cells, string(status), joined(urls), joined(messages), row.Line)...)
}

// keptCell spells the start and the expiry of a failed row in RFC 3339, which spreadsheet programs leave alone. The row
// has no short URL to be found by, so these times must read the same however often the sheet is saved and imported.
func (s *resultSheet) keptCell(column int, cell string) string {
	if field := s.File.Columns[column].Field; field == "starts_at" || field == "expires_at" {
		if t, err := s.calendar.Parse(strings.TrimSpace(cell)); err == nil && !t.IsZero() {
			return t.Format(time.RFC3339Nano)
		}
	}
	return cell
}

func joined(texts []string) string { return strings.TrimSpace(strings.Join(texts, " ")) }

func (s *resultSheet) finish() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Finish()
}

func (s *resultSheet) close() {
	if s.writer != nil {
		s.writer.Close()
	}
}
