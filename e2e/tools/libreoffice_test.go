//go:build tools

package tools

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// saveInCalc opens a CSV file as a user in the United States does, with dates detected, and saves it in a format.
func saveInCalc(t *testing.T, profile, file, format string) string {
	dir := t.TempDir()
	harness.Must(t, os.WriteFile(filepath.Join(dir, "result.csv"), []byte(file), 0o600))
	filter := map[string]string{"xlsx": "xlsx", "csv": "csv:Text - txt - csv (StarCalc):44,34,76,1"}[format]
	harness.Tool{Dir: dir}.Run(t, "soffice", "--headless", "-env:UserInstallation=file://"+profile,
		"--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to", filter, "--outdir", "saved", "result.csv")
	saved, err := os.ReadFile(filepath.Join(dir, "saved", "result."+format))
	harness.Must(t, err)
	return string(saved)
}

func TestAResultSheetThatLibreOfficeSavedAddsOnlyItsMendedRow(t *testing.T) {
	t.Parallel()
	p, profile := harness.Serve(t), t.TempDir()
	imports := func(query, file, want string) string {
		t.Helper()
		reply := p.Call(t, http.MethodPost, "/imports/links?result=csv"+query, strings.NewReader(file)).Expect(t, http.StatusOK)
		count := func(name string) string { return reply.Header.Get("X-Import-" + name) }
		harness.Equal(t, "created, unchanged and failed", fmt.Sprint(count("Created"), " ", count("Unchanged"), " ", count("Failed")), want)
		return string(reply.Body)
	}
	result := imports("&map=tags:Campaign", "URL,Title,Campaign,Expires\n"+
		"example.com/a,007,spring,3/4/2040 05:06:07\n"+
		"example.com/b,=春节,spring,12/31/2040\n"+
		"to be decided,Late,autumn,5/6/2040 07:08:09\n"+
		"example.com/w?ids=1,02,Bundle,spring,3/4/2040\n", "2 0 2")
	mended := strings.Replace(result, "to be decided,", "example.com/c,", 1)

	saved := saveInCalc(t, profile, mended, "csv")
	if strings.Contains(saved, "007,") || strings.Contains(saved, "3/4/2040 05:06:07") {
		t.Fatalf("LibreOffice left the cells as they were, so this test shows nothing:\n%s", saved)
	}
	imports("", saved, "1 2 1")
	imports("", saveInCalc(t, profile, mended, "xlsx"), "0 3 1")
	imports("", mended, "0 3 1")

	harness.Equal(t, "links", len(harness.Get[harness.List[harness.Link]](t, p.Client, "/links").Items), 3)
	harness.Equal(t, "links with the mended row's tag", len(harness.Get[harness.List[harness.Link]](t, p.Client, "/links?tag=autumn").Items), 1)
}
