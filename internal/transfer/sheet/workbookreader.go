package sheet

import (
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	maxWorksheets = 1000
	// maxPartInMemory is the size above which excelize keeps cells on disk.
	maxPartInMemory = 1 << 20
	// shortDate is the number format that Options.ShortDatePattern spells.
	shortDate = 14
)

func (t *Table) readWorkbook(ctx context.Context, r io.Reader, options Options) error {
	book, err := openWorkbook(ctx, r)
	if err != nil {
		return err
	}
	defer book.Close()
	t.Format = XLSX
	if t.Worksheet, t.OtherWorksheets, err = chooseWorksheet(ctx, book, options); err != nil || t.Worksheet == "" {
		return err
	}
	return withWorksheet(ctx, book, t.Worksheet, func(head []Row, rest source) error {
		h := findHeader(head, options.Known)
		for _, row := range head[h.index+1:] {
			h.width = max(h.width, extent(row.Cells))
		}
		return t.keepBelow(ctx, head, h, rest)
	})
}

func openWorkbook(ctx context.Context, r io.Reader) (*excelize.File, error) {
	// excelize reads a named file in place, and anything else into memory.
	file, err := os.CreateTemp("", "hoptrail-*.xlsx")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := copyCheckedParts(ctx, file, r); err != nil {
		return nil, err
	}
	book, err := excelize.OpenFile(file.Name(), excelize.Options{
		UnzipSizeLimit: MaxUnzippedBytes, UnzipXMLSizeLimit: maxPartInMemory, ShortDatePattern: "yyyy-mm-dd hh:mm:ss",
	})
	if err != nil || len(book.GetSheetList()) == 0 {
		if book != nil {
			book.Close()
		}
		return nil, notWorkbook()
	}
	plainFormats(book)
	return book, nil
}

func notWorkbook() error {
	return unreadable("The file is a damaged workbook, or another kind of zip archive. Send an .xlsx workbook, or CSV.")
}

// formatDecoration matches the parts of a number format that are shown as they are, or pick a colour or a language.
var formatDecoration = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)

// plainFormats has every date spelled year first and every number in full, however the workbook shows them.
func plainFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = strings.ToLower(formatDecoration.ReplaceAllString(format.FormatCode, ""))
		}
		book.Styles.NumFmts = nil
	}
	for _, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		id := *style.NumFmtID
		code, custom := codes[id]
		builtInDate := id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
		if *style.NumFmtID = 0; strings.ContainsAny(code, "yd") || !custom && builtInDate {
			*style.NumFmtID = shortDate
		}
	}
}

func chooseWorksheet(ctx context.Context, book *excelize.File, options Options) (chosen string, others []string, err error) {
	if len(book.GetSheetList()) > maxWorksheets {
		return "", nil, tooLarge("The workbook has more than the limit of %d sheets.", maxWorksheets)
	}
	most := -1
	for _, name := range book.GetSheetList() {
		asked := options.Worksheet != "" && strings.EqualFold(name, options.Worksheet)
		if visible, _ := book.GetSheetVisible(name); !visible && !asked {
			continue
		}
		err := withWorksheet(ctx, book, name, func(head []Row, _ source) error {
			if len(head) == 0 && !asked {
				return nil
			}
			others = append(others, name)
			if known := findHeader(head, options.Known).known; asked || options.Worksheet == "" && known > most {
				chosen, most = name, known
			}
			return nil
		})
		if err != nil {
			return "", nil, err
		}
	}
	if chosen == "" && options.Worksheet != "" {
		return "", nil, fault.BadField("worksheet", "The workbook has no sheet %q. It has: %s.", options.Worksheet, strings.Join(others, ", "))
	}
	return chosen, slices.DeleteFunc(others, func(name string) bool { return name == chosen }), nil
}

func withWorksheet(ctx context.Context, book *excelize.File, name string, use func(head []Row, rest source) error) error {
	rows, err := book.Rows(name)
	if err != nil {
		return notWorkbook()
	}
	defer rows.Close()
	number, ended := 0, false
	next := func() (Row, error) {
		if ended = ended || !rows.Next(); ended && rows.Error() == nil {
			return Row{}, io.EOF
		}
		number++
		cells, err := rows.Columns()
		if err != nil || ended {
			return Row{}, notWorkbook()
		}
		if len(cells) > MaxColumns {
			if cells = cells[:extent(cells)]; len(cells) > MaxColumns {
				return Row{}, tooManyColumns()
			}
		}
		return Row{Line: number, Cells: cells}, ctx.Err()
	}
	head, err := sample(next)
	if err != nil {
		return err
	}
	return use(head, next)
}
