package sqlstore

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// The folders are read from disk, since a misnamed file is silently left out of the embedded ones.
func TestEveryMigrationHasTheNextNumberInBothDialects(t *testing.T) {
	counts := map[int]bool{}
	for _, dialect := range []string{"mysql", "sqlite"} {
		files, err := os.ReadDir(filepath.Join("migrations", dialect))
		if err != nil {
			t.Fatal(err)
		}
		for i, file := range files {
			if !regexp.MustCompile(fmt.Sprintf(`^%05d_\w+\.sql$`, i+1)).MatchString(file.Name()) {
				t.Fatalf("%s's migration %d is called %q", dialect, i+1, file.Name())
			}
		}
		counts[len(files)] = true
	}
	if len(counts) != 1 {
		t.Error("one dialect has more migrations than the other")
	}
}
