package manual

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheReadmesTableListsEveryPage(t *testing.T) {
	checkout := os.DirFS(harness.Root())
	_, table, _ := strings.Cut(prose(t, checkout, "README.md"), "\n## Docs\n")
	harness.Must(t, fs.WalkDir(checkout, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" && !strings.Contains(table, "]("+name+")") {
			t.Errorf("the table in README.md lacks %s", name)
		}
		return err
	}))
}
