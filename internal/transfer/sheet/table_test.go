package sheet_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func known(name string) bool {
	return slices.Contains([]string{"url", "slug", "title", "created", "links"}, strings.ToLower(strings.TrimSpace(name)))
}

func read(t testing.TB, file string, options sheet.Options) (*sheet.Table, []sheet.Row) {
	t.Helper()
	options.Known = known
	table, err := sheet.Read(t.Context(), strings.NewReader(file), options)
	must(t, err)
	defer table.Close()
	var rows []sheet.Row
	for row, err := range table.Rows() {
		must(t, err)
		rows = append(rows, row)
	}
	return table, rows
}

func grid(t testing.TB, file string, options sheet.Options) [][]string {
	t.Helper()
	table, rows := read(t, file, options)
	cells := [][]string{table.Columns}
	for _, row := range rows {
		equal(t, row.Problem, "")
		cells = append(cells, row.Cells)
	}
	return cells
}

func encode(t testing.TB, e encoding.Encoding, text string) string {
	encoded, err := e.NewEncoder().String(text)
	must(t, err)
	return encoded
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	const clean = "url,title\nhttps://example.com/a,\"春节, one\"\nhttps://example.com/b,two\n"
	with := func(separator string) string {
		return strings.NewReplacer(", ", ", ", ",", separator).Replace(clean)
	}
	for name, file := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), with("\t")),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"no last end":     strings.TrimSpace(clean),
		"semicolons":      with(";"),
		"tabs":            with("\t"),
		"bars":            with("|"),
		"sep line":        "sep=;\n" + with(";"),
		"title":           "Spring campaign, all links\n\n" + with(";"),
		"known title":     "Links\n" + clean,
		"details":         "Created,2025-01-31\nSource,https://example.com/\n\n" + clean,
		"empty rows":      "\n,\n" + strings.ReplaceAll(clean, "\n", "\n  \n,\n"),
		"code fence":      "```csv\n" + clean + "```\n",
		"NDJSON":          "# Links\n" + `{"url":"https://example.com/a","title":"春节, one"}` + "\n\n" + `{"title":"two","url":"https://example.com/b"}`,
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, grid(t, file, sheet.Options{}), [][]string{{"url", "title"}, {"https://example.com/a", "春节, one"}, {"https://example.com/b", "two"}})
		})
	}
}

func TestHeadersAreFoundWithoutKnownNames(t *testing.T) {
	const a, b = "https://example.com/@1,2;3", "example.org/b"
	for file, want := range map[string][][]string{
		"url\n" + a + "\n" + b:                       {{"url"}, {a}, {b}},
		"Links\nurl\n" + a:                           {{"url"}, {a}},
		a + "\n" + b + "\n" + b:                      {{"Column 1"}, {a}, {b}, {b}},
		"Ziel\n" + a:                                 {{"Ziel"}, {a}},
		"x," + b + "\ny," + b:                        {{"Column 1", "Column 2"}, {"x", b}, {"y", b}},
		"Links\nKürzel;Ziel;\nx;" + b + ";":          {{"Kürzel", "Ziel", "Column 3"}, {"x", b, ""}},
		"Export\nam,2025-01-31\nA,B,C\nx,title," + b: {{"A", "B", "C"}, {"x", "title", b}},
	} {
		equal(t, grid(t, file, sheet.Options{}), want)
	}
}

func TestABrokenRowSpoilsOnlyItselfAndKeepsItsLine(t *testing.T) {
	_, rows := read(t, "url,title\na,\"two\nlines\"\n\nb,\"never closed\nc,5\" disk\nd,\"Best\" deals\ne,one,two\nf, \"x,y\" \n", sheet.Options{})
	var got [][]any
	for _, row := range rows {
		got = append(got, []any{row.Line, row.Cells[1], row.Problem != ""})
	}
	equal(t, got, [][]any{{2, "two\nlines", false}, {5, `"never closed`, true}, {6, `5" disk`, false}, {7, `"Best" deals`, false}, {8, "one,two", true}, {9, "x,y", false}})

	_, rows = read(t, "{\"url\":\"a\"}\n{\"url\":\nnull\n{\"tags\":[\"x\"],\"n\":1,\"url\":null}", sheet.Options{})
	const problem = "The line is not one JSON object."
	equal(t, rows, []sheet.Row{
		{Line: 1, Cells: []string{"a", "", ""}},
		{Line: 2, Cells: []string{"", "", ""}, Problem: problem},
		{Line: 3, Cells: []string{"", "", ""}, Problem: problem},
		{Line: 4, Cells: []string{"", `["x"]`, "1"}},
	})
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("'=+-@\t\n\",; a春🍋_x0")), 0, 8, -1)
	for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX, sheet.NDJSON} {
		rows, want := [][]any{}, [][]string{{"url", "title"}}
		for seed := range 300 {
			title := text.Example(seed)
			rows, want = append(rows, []any{"example.com/", title}), append(want, []string{"example.com/", title})
		}
		equal(t, grid(t, string(write(t, format, want[0], rows...)), sheet.Options{}), want)
	}
}

func TestAnotherEncodingIsAnOption(t *testing.T) {
	file := encode(t, simplifiedchinese.GBK, "url,title\nexample.com/a,春节\n")
	equal(t, grid(t, file, sheet.Options{Encoding: "GBK"})[1][1], "春节")
	equal(t, grid(t, "\ufeffurl,title\nexample.com/a,春节\n", sheet.Options{Encoding: "gbk"})[1][1], "春节")
}

func zipped(t testing.TB, name string, claimed uint64) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: claimed})
	must(t, errors.Join(err, archive.Close()))
	return file.String()
}

func TestAFileThatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{"", "empty"},
		{"\n , \n", "empty"},
		{"url,title\na,b\nc,\xb4\xba\n", "Line 3 is not UTF-8 text. Set the encoding option"},
		{"\ufeffurl\n\xff", "Line 2 is not UTF-8"},
		{"url\n" + strings.Repeat("x", sheet.MaxLineBytes+1), "Line 2 is longer than the limit"},
		{"url" + strings.Repeat(",x", sheet.MaxColumns), "500 columns"},
		{`[{"url":"a"}]`, "one JSON document"},
		{"\xd0\xcf\x11\xe0\xa1\xb1", ".xls"},
		{"PK\x03\x04cut short", "damaged"},
		{zipped(t, "notes.txt", 0), "another kind of zip"},
		{zipped(t, "xl/worksheets/sheet1.xml", 3<<30), "2 GiB"},
		{zipped(t, "xl/media/image1.png", 200<<20), "128 MiB"},
	} {
		_, err := sheet.Read(t.Context(), strings.NewReader(c.file), sheet.Options{Known: known})
		if fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q gave %v, want %q", c.file, err, c.want)
		}
	}
}

func TestAWorkbookGivesItsValuesHoweverItShowsThem(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	must(t, book.SetCellValue("Sheet1", "A1", "Read me first"))
	_, err := book.NewSheet("Data")
	must(t, err)
	must(t, book.SetCellValue("Data", "A1", "Spring campaign"))
	must(t, book.SetSheetRow("Data", "A3", &[]any{"url", "created", "clicks", "slug"}))
	must(t, book.SetSheetRow("Data", "A5", &[]any{"example.com/a", time.Date(2024, 4, 3, 23, 59, 59, 0, time.UTC), 1234567, 20240403123}))
	for cell, code := range map[string]string{"B5": "dd/mm/yy", "C5": `0.0,"k hundred"`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		must(t, errors.Join(err, book.SetCellStyle("Data", cell, cell, style)))
	}
	file, err := book.WriteToBuffer()
	must(t, err)

	table, rows := read(t, file.String(), sheet.Options{})
	equal(t, rows, []sheet.Row{{Line: 5, Cells: []string{"example.com/a", "2024-04-03 23:59:59", "1234567", "20240403123"}}})
	equal(t, append(table.OtherWorksheets, table.Worksheet), []string{"Sheet1", "Data"})
	table, _ = read(t, file.String(), sheet.Options{Worksheet: "sheet1"})
	equal(t, table.Columns, []string{"Read me first"})
}

func FuzzRead(f *testing.F) {
	f.Add("url,title\na,\"b\nc\"\n")
	f.Add("sep=;\n")
	f.Add(`{"url":[1]}`)
	f.Fuzz(func(t *testing.T, file string) {
		table, err := sheet.Read(t.Context(), strings.NewReader(file), sheet.Options{Known: known})
		if err != nil {
			if fault.KindOf(err) == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		defer table.Close()
		for row, err := range table.Rows() {
			must(t, err)
			equal(t, len(row.Cells), len(table.Columns))
		}
	})
}
