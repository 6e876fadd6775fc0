//go:build cgo

package duckdb

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestVerdictsAllOverALargeTableChangeInLittleMemory(t *testing.T) {
	ctx := t.Context()
	e, err := open(ctx, filepath.Join(t.TempDir(), "clicks"), Options{Memory: 144 << 20, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	store, start := newStore(e, e.forget, Options{}), time.UnixMilli(0)
	if err := store.Insert(ctx, []clickstore.Click{{Workspace: 1, Link: 1, Time: start}}); err != nil {
		t.Fatal(err)
	}
	// Each time has 2,000 clicks, so every cut has clicks on it. Without a folder to spill into, one update of all fails.
	err = e.Exec(ctx, `INSERT INTO clicks SELECT clicks.* REPLACE (range AS id, range // 2000 AS time) FROM clicks, range(1, 1500000);
		SET max_temp_directory_size = '0B'`)
	if err != nil {
		t.Fatal(err)
	}
	var scans []clickstore.Click
	for id := int64(1_499_000); id >= 0; id -= 1000 {
		scans = append(scans, clickstore.Click{ID: uint64(id), Workspace: 1, Link: 1, Time: time.UnixMilli(id / 2000), Bot: "Scanner", Revision: "{}"})
	}
	if err := store.Revise(ctx, scans); err != nil {
		t.Fatal(err)
	}
	people, bots, err := store.CountSelected(ctx, clickstore.Day{Workspace: 1}.Whole())
	if err != nil || people != 1_498_500 || bots != 1500 {
		t.Errorf("got %d people and %d bots, error %v", people, bots, err)
	}
}
