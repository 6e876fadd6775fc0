package clickstore_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
)

const day = 24 * time.Hour

var start = time.Date(2025, time.March, 27, 0, 0, 0, 0, time.UTC)

// With less memory, DuckDB gives every block back to the system at once. That holds for the whole process, and makes small
// statements several times slower. Package duckdb tests it.
var ample = duckdb.Options{Memory: 1 << 30, Threads: 1}

// eachStore runs a test on an empty DuckDB, and under the cluster tag on an empty ClickHouse too.
func eachStore(t *testing.T, test func(*testing.T, *clickstore.Store)) {
	t.Parallel()
	t.Run("duckdb", func(t *testing.T) {
		store, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), ample)
		must(t, err)
		defer store.Close()
		test(t, store)
	})
	onClickHouse(t, test)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect returns a check that a call succeeded with the wanted answer.
func expect[T any](t *testing.T, what string, want T) func(T, error) T {
	return func(got T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%s: %v", what, err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s (-want +got):\n%s", what, diff)
		}
		return got
	}
}

func staleDays(t *testing.T, store *clickstore.Store) []clickstore.StaleDay {
	t.Helper()
	stale, err := store.StaleDays(t.Context())
	must(t, err)
	return stale
}

func rollUp(t *testing.T, store *clickstore.Store) {
	t.Helper()
	for stale := staleDays(t, store); len(stale) > 0; {
		taken, err := store.Rebuild(t.Context(), stale)
		must(t, err)
		stale = stale[taken:]
	}
	expect(t, "stale days after rebuilding", []clickstore.StaleDay(nil))(store.StaleDays(t.Context()))
}

func streamed(ctx context.Context, store clickstore.Reader, q clickstore.Query) (clicks []clickstore.Click, err error) {
	err = store.EachClick(ctx, q, func(c *clickstore.Click) error {
		clicks = append(clicks, *c)
		return nil
	})
	return clicks, err
}
