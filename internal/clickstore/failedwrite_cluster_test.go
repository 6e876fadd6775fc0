//go:build cluster

package clickstore_test

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
)

func TestAFailedWriteHoldsUpABusyDayOnlyWhileItMayStillLand(t *testing.T) {
	store, ctx := openClickHouse(t, newDatabase(t)), t.Context()
	writing := func() (bool, error) { return staleDays(t, store)[0].Writing, nil }
	write := func(id uint64) error { return store.Insert(ctx, []clickstore.Click{visit(id, start)}) }

	must(t, store.Exec(ctx, "ALTER TABLE clicks ADD CONSTRAINT refuse CHECK id <> 13"))
	must(t, write(1))
	if write(13) == nil {
		t.Fatal("the write did not fail")
	}
	must(t, write(2))
	expect(t, "being written, just after the failure", true)(writing())

	must(t, store.Exec(ctx, "ALTER TABLE writes UPDATE open_writes = (arrayMap(began -> began - 3600000, open_writes.1), open_writes.2) WHERE true"))
	must(t, write(3))
	expect(t, "being written, an hour after the failure and just after another write", false)(writing())
	rollUp(t, store)
	expect(t, "totals", people(3, 1))(store.Totals(ctx, allTime))

	must(t, store.Exec(ctx, "OPTIMIZE TABLE writes FINAL"))
	expect(t, "rows that remember only the failed write", int64(1))(store.Rows(ctx, "writes", "length(open_writes.1) = 1"))
}

func TestAWriteThatFailedUnderAnEarlierVersionHoldsUpNoDay(t *testing.T) {
	address, ctx := newDatabase(t), t.Context()
	store := openClickHouse(t, address)
	must(t, store.Exec(ctx, "ALTER TABLE writes DROP COLUMN open_writes"))
	must(t, store.Exec(ctx, "ALTER TABLE migrations DELETE WHERE version > 2"))
	must(t, store.Exec(ctx, fmt.Sprintf("INSERT INTO writes (workspace, day, begun, finished, written_at) VALUES (1, %d, 9, 8, %d)",
		clickstore.DayNumber(start), time.Now().Add(-time.Hour).UnixMilli())))

	upgraded, err := clickhouse.Open(ctx, address.String(), slog.New(slog.DiscardHandler))
	must(t, err)
	defer upgraded.Close()
	must(t, upgraded.Insert(ctx, []clickstore.Click{visit(1, start)}))
	must(t, upgraded.Exec(ctx, "OPTIMIZE TABLE writes FINAL"))
	rollUp(t, upgraded)
	expect(t, "totals", people(1, 1))(upgraded.Totals(ctx, allTime))
}
