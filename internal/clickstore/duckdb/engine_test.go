//go:build cgo

package duckdb

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

var (
	small = Options{Memory: 256 << 20, Threads: 1}
	noon  = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func insert(t *testing.T, store *clickstore.Store, clicks ...clickstore.Click) {
	t.Helper()
	if err := store.Insert(t.Context(), clicks); err != nil {
		t.Fatal(err)
	}
}

func countries(t *testing.T, store *clickstore.Store) map[string]int64 {
	clicks := map[string]int64{}
	q := clickstore.Query{Workspace: 1, From: noon, To: noon.Add(time.Hour)}
	for _, group := range must(store.Breakdown(t.Context(), q, clickstore.Grouping{By: "country", Limit: 10})) {
		clicks[group.Value] = group.Clicks
	}
	return clicks
}

func click(id uint64, country string) clickstore.Click {
	return clickstore.Click{Workspace: 1, Link: 1, Time: noon, ID: id, Country: country}
}

func TestRepeatsAndTextsAreKnownAfterARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a folder's clicks? #1 100%.duckdb")
	store := must(Open(t.Context(), path, small))
	insert(t, store, click(1, "DE"))
	store.Close()

	store = must(Open(t.Context(), path, small))
	defer store.Close()
	insert(t, store, click(1, "AT"), click(2, "FR"), click(3, "DE"))
	if diff := cmp.Diff(map[string]int64{"DE": 2, "FR": 1}, countries(t, store)); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedInsertCanBeRepeated(t *testing.T) {
	store := must(Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), small))
	defer store.Close()
	if err := store.Insert(t.Context(), []clickstore.Click{click(1, "DE"), click(2, "\xff")}); err == nil {
		t.Fatal("text that is not UTF-8 was stored")
	}
	insert(t, store, click(1, "DE"))
	if diff := cmp.Diff(map[string]int64{"DE": 1}, countries(t, store)); diff != "" {
		t.Error(diff)
	}
}

func TestReportsDoNotHoldUpInserts(t *testing.T) {
	e := must(open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), small))
	defer e.Close()
	for range concurrentQueries {
		e.queries <- struct{}{}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range 2 {
		if err := e.InsertClicks(ctx, []*clickstore.Click{new(click(1, "DE"))}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFileFromANewerVersionIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "clicks.duckdb")
	e := must(open(t.Context(), path, small))
	must(e.db.Exec("INSERT INTO migrations SELECT max(version) + 1 FROM migrations"))
	e.Close()
	if _, err := Open(t.Context(), path, small); err == nil || !strings.Contains(err.Error(), "use a newer Hoptrail") {
		t.Errorf("got %v", err)
	}
}

func TestNoExtensionIsEverDownloaded(t *testing.T) {
	e := must(open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), small))
	defer e.Close()
	var downloads bool
	err := e.db.QueryRow("SELECT current_setting('autoinstall_known_extensions') OR current_setting('autoload_known_extensions')").Scan(&downloads)
	if err != nil || downloads {
		t.Errorf("downloads: %v, %v", downloads, err)
	}
}

// Each attribute has its column, and the hash finds texts that earlier versions stored.
func TestTheStoredFormIsPinned(t *testing.T) {
	e := must(open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), small))
	defer e.Close()
	c := clickstore.Click{Workspace: 1, Link: 2, Time: noon, ID: 3, Domain: 4, Visitor: 5, Imported: true, Signs: 6}
	var columns []string
	for _, a := range clickstore.Attributes {
		columns = append(columns, string(a.Name))
	}
	c.Country = "DE"
	if err := e.InsertClicks(t.Context(), []*clickstore.Click{&c}); err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"SELECT concat_ws(' ', workspace, day, link, time, id, domain, visitor, imported, signs, country, city) FROM clicks":                                                                                       "1 20240 2 1748779200000 3 4 5 true 6 1 0",
		"SELECT concat_ws(' ', attribute, code, hash, value) FROM texts":                                                                                                                                           "country 1 6121635223069355563 DE",
		"SELECT string_agg(column_name, ' ' ORDER BY column_index) FROM duckdb_columns() WHERE table_name = 'clicks' AND column_index > 8 AND column_name NOT IN ('signs', 'revision', 'stored_at', 'revised_at')": strings.Join(columns, " "),
	} {
		var got string
		if err := e.db.QueryRow(query).Scan(&got); err != nil || got != want {
			t.Errorf("%s\ngives %q, %v\nwant  %q", query, got, err, want)
		}
	}
}

func TestForgettingKeepsTheClicksAndTheMemoryLimit(t *testing.T) {
	e := must(open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), small))
	defer e.Close()
	if err := e.InsertClicks(t.Context(), []*clickstore.Click{{Workspace: 1, Link: 1, ID: 1, Time: noon}}); err != nil {
		t.Fatal(err)
	}
	if err := e.forget(t.Context()); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := e.db.QueryRow("SELECT count(*) || ' in ' || current_setting('memory_limit') FROM clicks").Scan(&got); err != nil || got != "1 in 256.0 MiB" {
		t.Errorf("got %q, error %v", got, err)
	}
}
