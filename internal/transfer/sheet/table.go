package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// The limits of a file that is read.
const (
	MaxBytes   = 16 << 30
	MaxRows    = 50_000_000
	MaxColumns = 500
	// MaxLineBytes holds for the text of one row.
	MaxLineBytes = 1 << 20
	// maxHeaderBytes holds for the columns' names together. NDJSON repeats them in every row of a result sheet.
	maxHeaderBytes = 64 << 10
	// MaxUnzippedBytes holds for everything inside a workbook.
	MaxUnzippedBytes = 2 << 30
)

// Options say how to read a file.
type Options struct {
	// Encoding names the encoding of text that has no byte-order mark. The default is UTF-8.
	Encoding string
	// Worksheet names the sheet of a workbook. The default is the first one with the best header.
	Worksheet string
	// Known reports whether text is a column name that the caller expects. It tells the header from titles above it.
	Known func(name string) bool
}

// Row is one row below the header.
type Row struct {
	// Line is where the row starts in the file, from 1.
	Line int
	// Cells has one cell for each column.
	Cells []string
	// Problem says why the cells cannot be trusted, if they cannot.
	Problem string
}

// Table is a file that has been read to its end. Its rows wait on disk, and can be gone through more than once.
type Table struct {
	Format Format
	// Columns are the header's names. Those that it leaves out are "Column 1", "Column 2" and so on.
	Columns []string
	// Headless is true if the file starts with data.
	Headless bool
	// Padded is true if the rows of a CSV file all end in separators that its header lacks. They are read as empty cells,
	// but may also come from a separator in the text of every row.
	Padded bool
	// Worksheet is the one that was read, and OtherWorksheets are those that have rows and were not.
	Worksheet       string
	OtherWorksheets []string
	// Len counts the rows that are not empty.
	Len int

	rows *rowFile
	// separator is that of a CSV file.
	separator string
}

// source gives a file's rows in turn, and then io.EOF.
type source func() (Row, error)

// Read takes in a whole file of any format, so that a file that cannot be read is refused before any of it is used.
func Read(ctx context.Context, r io.Reader, options Options) (*Table, error) {
	rows, err := newRowFile()
	if err != nil {
		return nil, err
	}
	t := &Table{rows: rows}
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	err = t.read(ctx, bufio.NewReader(limited), options)
	if limited.N == 0 {
		err = CheckSize(MaxBytes + 1)
	}
	if err == nil && len(t.Columns) == 0 {
		err = unreadable("The file is empty.")
	}
	if err = errors.Join(err, rows.flush()); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// CheckSize returns a fault if a file is too large to be read.
func CheckSize(size int64) error {
	if size > MaxBytes {
		return tooLarge("The file is larger than the limit of %d GiB. Split it.", MaxBytes>>30)
	}
	return nil
}

func (t *Table) read(ctx context.Context, r *bufio.Reader, options Options) error {
	magic, _ := r.Peek(5) // A read that failed fails again below.
	switch {
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return t.readWorkbook(ctx, r, options)
	case bytes.HasPrefix(magic, []byte("PAR1\x15")):
		return unreadable("The file is Parquet, which cannot be imported. Export it as CSV or NDJSON.")
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return unreadable("The file is an old .xls workbook, or has a password. Save it as .xlsx without a password, or as CSV.")
	default:
		return t.readText(ctx, r, options)
	}
}

// keep stores the rows that have anything in them.
func (t *Table) keep(ctx context.Context, next source) error {
	for {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if filled(row.Cells) == 0 && row.Problem == "" {
			continue
		}
		if t.Len++; t.Len > MaxRows {
			return tooLarge("The file has more than the limit of %d rows. Split it.", MaxRows)
		}
		if err := t.rows.append(row); err != nil {
			return err
		}
	}
}

// keepBelow stores a grid of cells, whose header is the given row of its sample.
func (t *Table) keepBelow(ctx context.Context, sample []Row, h header, rest source) error {
	if h.width > MaxColumns {
		return tooManyColumns()
	}
	t.Headless = h.index < 0
	t.Columns = make([]string, h.width)
	for i := range t.Columns {
		if !t.Headless && i < len(sample[h.index].Cells) {
			t.Columns[i] = strings.TrimSpace(unguard(sample[h.index].Cells[i]))
		}
		if t.Columns[i] == "" {
			t.Columns[i] = fmt.Sprintf("Column %d", i+1)
		}
	}
	if err := checkColumns(t.Columns); err != nil {
		return err
	}
	pending := sample[h.index+1:]
	padding := paddingOf(pending, h.width)
	t.Padded = padding > 0 && t.Format == CSV && !t.Headless
	return t.keep(ctx, func() (row Row, err error) {
		if len(pending) > 0 {
			row, pending = pending[0], pending[1:]
		} else if row, err = rest(); err != nil {
			return row, err
		}
		if t.Format == CSV {
			t.checkWidth(&row, padding)
		}
		for i, cell := range row.Cells {
			row.Cells[i] = unguard(cell)
		}
		return row, nil
	})
}

// paddingOf returns how many empty cells every row has past the last column. One row alone shows no such habit.
func paddingOf(rows []Row, width int) int {
	if len(rows) < 2 {
		return 0
	}
	padding := MaxColumns
	for _, row := range rows {
		padding = min(padding, len(row.Cells)-max(width, extent(row.Cells)))
	}
	return max(0, padding)
}

// checkWidth gives a problem to a row with more cells than there are columns. Empty cells count too, unless they are the
// file's padding: a separator in the text pushes an empty last cell past the last column, just as it does a filled one.
func (t *Table) checkWidth(row *Row, padding int) {
	columns, used := len(t.Columns), extent(row.Cells)
	width := used
	// The text has only used-1 separators in it, so a longer run of empty cells has another cause.
	if surplus := len(row.Cells) - padding - columns; surplus < used && !t.Headless {
		width = max(used, columns+surplus)
	}
	if width > columns {
		row.Problem = cmp.Or(row.Problem, fmt.Sprintf("The row has %d cells, and the header %d. Put quotes around text that contains the separator.", width, columns))
	}
	if used > columns {
		// The last column takes the cells that have none, so that a result sheet loses no text.
		row.Cells = append(row.Cells[:columns-1], strings.Join(row.Cells[columns-1:], t.separator))
	}
}

// Rows goes through the rows in order.
func (t *Table) Rows() iter.Seq2[Row, error] { return t.rows.all(t.Len, len(t.Columns)) }

// Close frees the disk that the rows take.
func (t *Table) Close() error { return t.rows.file.Close() }

func blank(cell string) bool { return strings.TrimSpace(cell) == "" }

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if !blank(cell) {
			n++
		}
	}
	return n
}

// extent is the number of cells up to the last one that is filled.
func extent(cells []string) int {
	for i, cell := range slices.Backward(cells) {
		if !blank(cell) {
			return i + 1
		}
	}
	return 0
}

func unreadable(format string, args ...any) error {
	return fault.New(fault.Invalid, "unreadable_file", format, args...)
}

func tooLarge(format string, args ...any) error {
	return fault.New(fault.TooLarge, "file_too_large", format, args...)
}

func checkColumns(names []string) error {
	size := 0
	for _, name := range names {
		size += len(name)
	}
	switch {
	case len(names) > MaxColumns:
		return tooManyColumns()
	case size > maxHeaderBytes:
		return tooLarge("The columns' names are longer than the limit of %d KiB in all.", maxHeaderBytes>>10)
	default:
		return nil
	}
}

func rowTooLong(line int) error {
	return tooLarge("Row %d is longer than the limit of %d MiB.", line, MaxLineBytes>>20)
}

func tooManyColumns() error {
	return tooLarge("The file has more than the limit of %d columns.", MaxColumns)
}
