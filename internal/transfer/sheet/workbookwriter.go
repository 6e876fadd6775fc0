package sheet

import (
	"archive/zip"
	"io"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// MaxWorkbookRows is how many rows a spreadsheet program shows below a header.
const MaxWorkbookRows = excelize.TotalRows - 1

// Holds returns a fault if a file of this format cannot have so many rows.
func (f Format) Holds(rows int64) error {
	if f != XLSX || rows <= MaxWorkbookRows {
		return nil
	}
	return fault.BadField("format", "A workbook holds at most %d rows, and this export has more. Choose csv or ndjson, or export less.", MaxWorkbookRows)
}

// Workbook is a Writer of one or more sheets. It collects rows in temporary files, and sends nothing before Finish.
type Workbook struct {
	// CutLongCells shortens text that is too long for a cell, which is refused otherwise.
	CutLongCells bool

	out    io.Writer
	file   *excelize.File
	stream *excelize.StreamWriter
	row    int64
	values []any
}

// NewWorkbook starts a workbook. Call AddSheet before the first row.
func NewWorkbook(w io.Writer) *Workbook { return &Workbook{out: w, file: excelize.NewFile()} }

func newWorkbookWriter(w io.Writer, columns []string) (Writer, error) {
	b := NewWorkbook(w)
	if err := b.AddSheet("Sheet1", columns); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// AddSheet starts the sheet that the next rows go to. A name has at most 31 characters, and none of :\/?*[].
func (b *Workbook) AddSheet(name string, columns []string) (err error) {
	if b.stream == nil {
		err = b.file.SetSheetName(b.file.GetSheetName(0), name)
	} else if err = b.stream.Flush(); err == nil {
		_, err = b.file.NewSheet(name)
	}
	if err != nil {
		return err
	}
	bold, err := b.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	if b.stream, err = b.file.NewStreamWriter(name); err != nil {
		return err
	}
	b.row = 1
	if err := b.stream.SetColWidth(1, max(1, len(columns)), 22); err != nil {
		return err
	}
	if err := b.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	return b.stream.SetRow("A1", headerCells(columns), excelize.RowOpts{StyleID: bold})
}

// Write implements Writer.
func (b *Workbook) Write(cells ...any) error {
	if err := XLSX.Holds(b.row); err != nil {
		return err
	}
	b.row++
	b.values = b.values[:0]
	for _, cell := range cells {
		switch cell.(type) {
		case int, int64, float64, bool:
		default:
			// Times are text as well, because a workbook's dates have no zone.
			text, _ := cellText(cell)
			switch {
			case text == "":
				cell = nil
			case !b.CutLongCells && len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars:
				return fault.BadField("format", "Row %d has a cell longer than the %d characters that a workbook allows. Choose csv or ndjson.", b.row, excelize.TotalCellChars)
			case guarded(text):
				// A text cell is never run, so only an apostrophe that a reader would remove needs a guard.
				cell = guard(text)
			default:
				cell = text
			}
		}
		b.values = append(b.values, cell)
	}
	return b.stream.SetRow("A"+strconv.FormatInt(b.row, 10), b.values)
}

// Finish implements Writer.
func (b *Workbook) Finish() error {
	if err := b.stream.Flush(); err != nil {
		return err
	}
	// By itself excelize builds the whole archive in memory.
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(b.out) })
	return b.file.Write(io.Discard)
}

// Close implements Writer.
func (b *Workbook) Close() error { return b.file.Close() }
