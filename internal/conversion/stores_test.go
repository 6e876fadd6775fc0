package conversion

import (
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// stores are an install's stores as one process has them open.
type stores struct {
	links  *sqlstore.Store
	clicks *clickstore.Store
}

// sizes holds a way to open an empty install for two processes, in each size. The cluster tag adds the servers.
var sizes = map[string]func(*testing.T) [2]stores{
	"one machine": func(t *testing.T) [2]stores {
		links, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links"))
		must(t, err)
		t.Cleanup(func() { must(t, links.Close()) })
		clicks, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks"), duckdb.Options{Memory: 256 << 20, Threads: 1})
		must(t, err)
		t.Cleanup(func() { must(t, clicks.Close()) })
		return [2]stores{{links, clicks}, {links, clicks}}
	},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
