//go:build cluster

package clickstore_test

import (
	"log/slog"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// This matters on shards, where the Distributed tables must follow what a migration did to those behind them.
func TestAColumnThatIsAddedLaterIsThereFromTheNextStart(t *testing.T) {
	address, ctx := newDatabase(t), t.Context()
	running := openClickHouse(t, address)
	insert := func(store *clickstore.Store, from uint64) {
		var clicks []clickstore.Click
		for id := range uint64(20) {
			clicks = append(clicks, visit(from+id, start))
		}
		must(t, store.Insert(ctx, clicks))
	}
	insert(running, 100)
	must(t, running.Exec(ctx, "ALTER TABLE clicks ADD COLUMN later Int64 DEFAULT 7"))
	insert(running, 200)

	upgraded, err := open(ctx, address, slog.New(slog.DiscardHandler))
	must(t, err)
	defer upgraded.Close()
	insert(upgraded, 300)
	insert(running, 400)
	expect(t, "clicks with the new column's default", int64(80))(upgraded.Rows(ctx, "clicks", "later = 7"))
}
