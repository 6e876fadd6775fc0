//go:build cluster

package clickstore_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
)

// The server only claims to be ClickHouse Cloud, which would turn the ordinary tables into shared ones.
func TestOnClickHouseCloudTheTablesAreOrdinaryAndReadsFollowWrites(t *testing.T) {
	address := newDatabase(t)
	address.RawQuery = "cloud_mode=1&select_sequential_consistency=0"
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	store, err := clickhouse.OpenCluster(ctx, address.String(), "default", true, slog.New(slog.NewTextHandler(t.Output(), nil)))
	must(t, err)
	defer store.Close()
	expect(t, "ordinary tables of clicks", int64(1))(store.Rows(ctx, "system.tables", "database = currentDatabase() AND name = 'clicks' AND engine = 'ReplacingMergeTree'"))
	expect(t, "reads follow writes", int64(1))(store.Rows(ctx, "system.settings", "name = 'select_sequential_consistency' AND value = '1'"))
	must(t, store.Exec(ctx, "DROP DATABASE "+address.Path[1:]+" SYNC"))
}
