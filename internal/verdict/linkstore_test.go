package verdict_test

import (
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/internal/verdict"
)

func init() {
	verdict.OpenMarks = func(t *testing.T) verdict.MarkStore {
		store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = store.Close() })
		return store
	}
}
