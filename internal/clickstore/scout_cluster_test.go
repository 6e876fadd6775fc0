//go:build cluster

package clickstore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestAClickWhoseInsertEndsLateIsStillAnArrival(t *testing.T) {
	onClickHouse(t, func(t *testing.T, store *clickstore.Store) {
		ctx, today := t.Context(), clickstore.Day{Workspace: 1, Number: clickstore.DayNumber(start)}
		began := time.Now().Add(-20 * time.Second).UnixMilli()
		// The older of the two writes failed long ago, and must not hold the position back.
		must(t, store.Exec(ctx, fmt.Sprintf("INSERT INTO writes (workspace, day, begun, open_writes) VALUES (1, %d, 2, ([%d, %d], [1, 1]))",
			today.Number, began-5*time.Minute.Milliseconds(), began)))
		before, err := store.Arrivals(ctx, today, 0)
		expect(t, "milliseconds from the position to the open write", 3000)(int(began-before.Next), err)
		must(t, store.Exec(ctx, fmt.Sprintf("INSERT INTO clicks (workspace, day, link, time, id, version) VALUES (1, %d, 1, %d, 1, %d)",
			today.Number, start.UnixMilli(), -began)))
		after, err := store.Arrivals(ctx, today, before.Next)
		expect(t, "slices", []time.Time{start})(after.Starts, err)
	})
}
