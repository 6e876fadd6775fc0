package sheet_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// workbookWith returns a sound workbook in which some parts are replaced or added.
func workbookWith(t *testing.T, parts map[string]string) string {
	sound := write(t, sheet.XLSX, []string{"url"}, []any{"example.com/a"})
	archive, err := zip.NewReader(bytes.NewReader(sound), int64(len(sound)))
	must(t, err)
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, part := range archive.File {
		if _, replaced := parts[part.Name]; !replaced {
			must(t, out.Copy(part))
		}
	}
	for name, content := range parts {
		w, err := out.Create(name)
		must(t, err)
		_, err = io.WriteString(w, content)
		must(t, err)
	}
	must(t, out.Close())
	return file.String()
}

func TestAFileThatWouldFillTheMemoryIsRefusedWithItsLimit(t *testing.T) {
	const sheet1, table = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
	rows := func(xml string) string { return "<worksheet><sheetData>" + xml + "</sheetData></worksheet>" }
	inline := func(text string) string { return `<c t="inlineStr"><is><t>` + text + "</t></is></c>" }
	huge, large := strings.Repeat("x", 3<<20), strings.Repeat("x", 30_000)
	largeString, namesIt := "<sst><si><t>"+large+"</t></si></sst>", `<c t="s"><v>0</v></c>`
	var manyParts bytes.Buffer
	archive := zip.NewWriter(&manyParts)
	for i := range 100 {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i, large, large)})
		must(t, err)
	}
	must(t, archive.Close())

	for name, c := range map[string]struct{ file, want string }{
		"a huge cell":              {workbookWith(t, map[string]string{sheet1: rows(`<row r="7">` + inline(huge) + "</row>")}), "Row 7 is longer"},
		"many large cells":         {workbookWith(t, map[string]string{sheet1: rows("<row>" + strings.Repeat(inline(large), 40) + "</row>")}), "Row 1 is longer"},
		"rows with one number":     {workbookWith(t, map[string]string{sheet1: rows(strings.Repeat(`<row r="1">`+inline(large)+"</row>", 40))}), "Row 1 is longer"},
		"a huge attribute":         {workbookWith(t, map[string]string{sheet1: `<worksheet a="` + huge + `"/>`}), "text longer"},
		"a huge string":            {workbookWith(t, map[string]string{table: "<sst><si><t>" + huge + "</t></si></sst>"}), "text longer"},
		"a string of many runs":    {workbookWith(t, map[string]string{table: "<sst><si>" + strings.Repeat("<r><t>"+large+"</t></r>", 100) + "</si></sst>"}), "text longer"},
		"a string all along a row": {workbookWith(t, map[string]string{table: largeString, sheet1: rows("<row>" + strings.Repeat(namesIt, 40) + "</row>")}), "Row 1 is longer"},
		"a string in every row": {workbookWith(t, map[string]string{
			table: "<sst><si><t>" + huge[:1<<20] + "</t></si></sst>", sheet1: rows(strings.Repeat("<row>"+namesIt+"</row>", 2100)),
		}), "2 GiB"},
		"many styles":      {workbookWith(t, map[string]string{"xl/styles.xml": "<styleSheet><cellXfs>" + strings.Repeat("<xf/>", 500_000) + "</cellXfs></styleSheet>"}), "styles"},
		"deep elements":    {workbookWith(t, map[string]string{sheet1: strings.Repeat("<a>", 1000)}), "damaged"},
		"a sheet cut off":  {workbookWith(t, map[string]string{sheet1: "<worksheet><sheetData><row>" + inline("url") + "</row><row>"}), "damaged"},
		"a far column":     {workbookWith(t, map[string]string{sheet1: rows(strings.Repeat("<row>"+inline("url")+"</row>", 60) + `<row><c r="XFD61"><v>1</v></c></row>`)}), "500 columns"},
		"many parts":       {manyParts.String(), "list of parts"},
		"long CSV names":   {"url," + large + "," + large + "," + large + "\n", "64 KiB"},
		"long NDJSON keys": {`{"a` + large + `":1}` + "\n" + `{"b` + large + `":1}` + "\n" + `{"c` + large + `":1}`, "64 KiB"},
	} {
		_, err := sheet.Read(t.Context(), strings.NewReader(c.file), sheet.Options{Known: known})
		if fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", name, err, c.want)
		}
	}
}

func TestPartsThatHoldNoCellsAreNotRead(t *testing.T) {
	junk := strings.Repeat("<", 3<<20)
	file := workbookWith(t, map[string]string{"xl/calcChain.xml": junk, "xl/media/image1.png": junk, "xl/theme/theme1.xml": junk})
	equal(t, grid(t, file, sheet.Options{}), [][]string{{"url"}, {"example.com/a"}})
}

func TestACSVRowCannotGrowPastTheLimitOverManyLinesOrCells(t *testing.T) {
	cell := `"` + strings.Repeat("x", 400_000) + "\n" + `",`
	_, rows := read(t, "url,title,a,b,c,d\n"+strings.Repeat(cell, 5)+"\n", sheet.Options{})
	equal(t, rows[0].Problem != "", true)

	_, rows = read(t, "url,title\na,b"+strings.Repeat(",", 900_000)+"\nc,d"+strings.Repeat(",", 900_000)+"e\n", sheet.Options{})
	equal(t, []bool{rows[0].Problem == "", rows[1].Problem == ""}, []bool{true, false})
}
