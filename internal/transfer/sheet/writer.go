package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// writeBuffer is how many bytes are collected before any are sent, so an export that fails early can still answer with an error.
const writeBuffer = 64 << 10

// Writer writes one table. Call Finish after the last row, and Close in any case.
type Writer interface {
	// Write adds a row with one cell for each column. A cell is a string, a number, a bool, a time.Time, a []string,
	// a json.RawMessage or nil. A spreadsheet never takes text for a formula.
	Write(cells ...any) error
	// Finish writes the rest of the file.
	Finish() error
	// Close frees what the writer holds.
	Close() error
}

// NewWriter starts a table with the given column names.
func NewWriter(w io.Writer, format Format, columns []string) (Writer, error) {
	switch format {
	case CSV:
		return newCSVWriter(w, columns)
	case XLSX:
		return newWorkbookWriter(w, columns)
	case NDJSON:
		return newNDJSONWriter(w, columns), nil
	case Parquet:
		return nil, fault.BadField("format", "Only clicks and conversions can be written as Parquet. Use csv, xlsx or ndjson.")
	default:
		return nil, fault.BadField("format", "The format %q is not csv, xlsx or ndjson.", format)
	}
}

func headerCells(columns []string) []any {
	cells := make([]any, len(columns))
	for i, name := range columns {
		cells[i] = name
	}
	return cells
}

// cellText spells a cell, and reports whether it is text that came from a user.
func cellText(cell any) (text string, isText bool) {
	switch v := cell.(type) {
	case nil:
		return "", false
	case string:
		return v, true
	case []string:
		return joinList(v), true
	case json.RawMessage:
		return string(v), true
	case time.Time:
		if v.IsZero() {
			return "", false
		}
		return v.Format(time.RFC3339Nano), false
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), false
	default:
		return fmt.Sprint(v), false
	}
}

const listSeparators = ",|;，、\n"

// joinList falls back to a JSON array where commas would not give the same items back.
func joinList(items []string) string {
	if slices.ContainsFunc(items, func(item string) bool { return strings.ContainsAny(item, listSeparators+"[") }) {
		text, _ := json.Marshal(items) // Strings always encode.
		return string(text)
	}
	return strings.Join(items, ", ")
}

type csvWriter struct {
	out    *csv.Writer
	record []string
}

func newCSVWriter(w io.Writer, columns []string) (Writer, error) {
	buffered := bufio.NewWriterSize(w, writeBuffer)
	// Without a byte-order mark Excel reads the file in the machine's legacy encoding.
	if _, err := buffered.WriteString("\ufeff"); err != nil {
		return nil, err
	}
	c := &csvWriter{out: csv.NewWriter(buffered)}
	return c, c.Write(headerCells(columns)...)
}

func (c *csvWriter) Write(cells ...any) error {
	c.record = c.record[:0]
	for _, cell := range cells {
		text, isText := cellText(cell)
		if isText {
			text = guard(text)
		}
		c.record = append(c.record, text)
	}
	return c.out.Write(c.record)
}

func (c *csvWriter) Finish() error {
	c.out.Flush()
	return c.out.Error()
}

func (c *csvWriter) Close() error { return nil }

type ndjsonWriter struct {
	out     *bufio.Writer
	keys    []string
	line    bytes.Buffer
	encoder *json.Encoder
}

func newNDJSONWriter(w io.Writer, columns []string) Writer {
	n := &ndjsonWriter{out: bufio.NewWriterSize(w, writeBuffer)}
	n.encoder = json.NewEncoder(&n.line)
	n.encoder.SetEscapeHTML(false)
	for _, name := range columns {
		key, _ := json.Marshal(name) // Strings always encode.
		n.keys = append(n.keys, string(key)+":")
	}
	return n
}

func (n *ndjsonWriter) Write(cells ...any) error {
	n.line.Reset()
	n.line.WriteByte('{')
	for i, cell := range cells {
		if i > 0 {
			n.line.WriteByte(',')
		}
		n.line.WriteString(n.keys[i])
		switch v := cell.(type) {
		case time.Time:
			if v.IsZero() {
				cell = nil
			}
		case []string:
			if v == nil {
				cell = []string{}
			}
		}
		if err := n.encoder.Encode(cell); err != nil {
			return err
		}
		n.line.Truncate(n.line.Len() - len("\n"))
	}
	n.line.WriteString("}\n")
	_, err := n.line.WriteTo(n.out)
	return err
}

func (n *ndjsonWriter) Finish() error { return n.out.Flush() }

func (n *ndjsonWriter) Close() error { return nil }
