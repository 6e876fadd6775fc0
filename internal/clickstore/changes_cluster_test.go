//go:build cluster

package clickstore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestAClickThatLandsLongAfterItsWriteBeganIsAmongTheNextChanges(t *testing.T) {
	store := openClickHouse(t, newDatabase(t))
	number, began := clickstore.DayNumber(start), time.Now().Add(-5*time.Minute).UnixMilli()
	must(t, store.Exec(t.Context(), fmt.Sprintf("INSERT INTO writes (workspace, day, begun, written_at, open_writes) VALUES (1, %d, 1, %d, ([%[2]d], [1]))", number, began)))
	position, _, err := store.Position(t.Context(), 1)
	must(t, err)
	for id, inserted := range map[int]int64{1: began - time.Minute.Milliseconds(), 2: began} {
		must(t, store.Exec(t.Context(), fmt.Sprintf("INSERT INTO clicks (workspace, day, link, time, id, version) VALUES (1, %d, 1, %d, %d, %d)", number, start.UnixMilli(), id, -inserted)))
	}
	var ids []uint64
	err = store.EachChanged(t.Context(), clickstore.Query{Workspace: 1, From: start, To: start.Add(day)}, position, nil, func(c *clickstore.Click, _ bool) error {
		ids = append(ids, c.ID)
		return nil
	})
	expect(t, "changed clicks", []uint64{2})(ids, err)
}
