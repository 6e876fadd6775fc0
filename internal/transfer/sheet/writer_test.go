package sheet_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func write(t testing.TB, format sheet.Format, columns []string, rows ...[]any) []byte {
	t.Helper()
	var file bytes.Buffer
	w, err := sheet.NewWriter(&file, format, columns)
	must(t, err)
	defer w.Close()
	for _, row := range rows {
		must(t, w.Write(row...))
	}
	must(t, w.Finish())
	return file.Bytes()
}

var (
	everyKindColumns = []string{"text", "number", "flag", "time", "never", "list", "json"}
	everyKind        = []any{
		"=2*21 春节", -1.5, true, time.Date(2025, 1, 2, 3, 4, 5, 6e6, time.UTC), time.Time{}, []string{"@a", "b"}, json.RawMessage(`[{"a":1}]`),
	}
)

func TestCSVOpensInASpreadsheetWithTextAsText(t *testing.T) {
	equal(t, string(write(t, sheet.CSV, everyKindColumns, everyKind)),
		"\ufefftext,number,flag,time,never,list,json\n"+`'=2*21 春节,-1.5,true,2025-01-02T03:04:05.006Z,,"'@a, b","[{""a"":1}]"`+"\n")
}

func TestNDJSONKeepsTypesAndColumnOrder(t *testing.T) {
	equal(t, string(write(t, sheet.NDJSON, everyKindColumns, everyKind)),
		`{"text":"=2*21 春节","number":-1.5,"flag":true,"time":"2025-01-02T03:04:05.006Z","never":null,"list":["@a","b"],"json":[{"a":1}]}`+"\n")
}

func TestWorkbookHoldsNoFormula(t *testing.T) {
	book, err := excelize.OpenReader(bytes.NewReader(write(t, sheet.XLSX, everyKindColumns, everyKind)))
	must(t, err)
	defer book.Close()
	rows, err := book.GetRows("Sheet1")
	must(t, err)
	equal(t, rows, [][]string{everyKindColumns, {"=2*21 春节", "-1.5", "TRUE", "2025-01-02T03:04:05.006Z", "", "@a, b", `[{"a":1}]`}})
	formula, err := book.GetCellFormula("Sheet1", "A2")
	must(t, err)
	equal(t, formula, "")
}

func TestWorkbookRefusesWhatItCannotHold(t *testing.T) {
	must(t, sheet.XLSX.Holds(1_048_575))
	must(t, sheet.CSV.Holds(1_048_576))
	if err := sheet.XLSX.Holds(1_048_576); err == nil || !strings.Contains(err.Error(), "csv") {
		t.Errorf("too many rows gave %v", err)
	}
	w, err := sheet.NewWriter(&bytes.Buffer{}, sheet.XLSX, []string{"text"})
	must(t, err)
	defer w.Close()
	if err := w.Write(strings.Repeat("x", 40_000)); err == nil || !strings.Contains(err.Error(), "32767") {
		t.Errorf("a long cell gave %v", err)
	}
}

func TestAWorkbookHoldsSeveralSheets(t *testing.T) {
	var file bytes.Buffer
	book := sheet.NewWorkbook(&file)
	defer book.Close()
	for _, name := range []string{"Totals", "国家"} {
		must(t, book.AddSheet(name, []string{"title"}))
		must(t, book.Write(name))
	}
	must(t, book.Finish())
	for _, name := range []string{"Totals", "国家"} {
		equal(t, grid(t, file.String(), sheet.Options{Worksheet: name}), [][]string{{"title"}, {name}})
	}
}
