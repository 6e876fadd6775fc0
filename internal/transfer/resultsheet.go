package transfer

import (
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

var resultColumns = []string{"result_status", "result_short_url", "result_message", "result_line"}

// ownColumns leaves out those that an earlier import added, so that a result sheet can go round again.
func ownColumns(columns []string) []int {
	var own []int
	for i, name := range columns {
		if !slices.Contains(resultColumns, name) {
			own = append(own, i)
		}
	}
	return own
}

// resultSheet repeats each row of a file with its outcome. Without a writer it does nothing.
type resultSheet struct {
	writer sheet.Writer
	own    []int
	cells  []any
}

func newResultSheet(out Output, table *sheet.Table) (s *resultSheet, err error) {
	s = &resultSheet{own: ownColumns(table.Columns)}
	if out.Sheet == nil {
		return s, nil
	}
	if err := out.SheetFormat.Holds(int64(table.Len)); err != nil {
		return nil, err
	}
	var names []string
	for _, column := range s.own {
		names = append(names, table.Columns[column])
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
	s.cells = s.cells[:0]
	for _, column := range s.own {
		s.cells = append(s.cells, row.Cells[column])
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
	joined := func(texts []string) string { return strings.TrimSpace(strings.Join(texts, " ")) }
	return s.writer.Write(append(s.cells, string(status), joined(urls), joined(messages), row.Line)...)
}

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
