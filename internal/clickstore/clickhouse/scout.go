package clickhouse

import (
	"context"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// clockSlack is how far the clocks of collectors and servers may differ.
const clockSlack = 3 * time.Second

// Arrivals takes the server's clock for a position, since a row's version is the negative of the time of its insert. A
// row shows only when its insert ends, so the next position lies before the writes that are still open. One that failed
// stays open, and holds the position back no further than an insert can take.
func (e *engine) Arrivals(ctx context.Context, day clickstore.Day, since int64) (clickstore.Arrivals, error) {
	var now, firstOpen int64
	ofDay := fmt.Sprintf("workspace = %d AND day = %d", day.Workspace, day.Number)
	sql := fmt.Sprintf(`SELECT toUnixTimestamp64Milli(now64(3)) AS server_time,
			arrayMin(arrayFilter((began, still_open) -> still_open > 0 AND began > server_time - %d, sumMap(open_writes).1, sumMap(open_writes).2))
		FROM writes WHERE %s`, (insertLimit + clockSlack).Milliseconds(), ofDay)
	if err := e.Query(ctx, sql, nil, func(row clickstore.Row) error { return row.Scan(&now, &firstOpen) }); err != nil {
		return clickstore.Arrivals{}, err
	}
	// A position in the future means that the clock has been set back.
	arrivals := clickstore.Arrivals{Anywhere: since == 0 || since > now, Next: now - clockSlack.Milliseconds()}
	if firstOpen != 0 {
		arrivals.Next = min(now, firstOpen) - clockSlack.Milliseconds()
	}
	if arrivals.Anywhere {
		return arrivals, nil
	}
	// Only the index tells the workspace. That is much cheaper, and a neighbour's slice that slips in is merely read again.
	sql = fmt.Sprintf("SELECT DISTINCT intDiv(time, %d) FROM clicks WHERE indexHint(%s) AND version <= %d", clickstore.SliceLength.Milliseconds(), ofDay, -since)
	err := e.Query(ctx, sql, nil, func(row clickstore.Row) error {
		var slice int64
		err := row.Scan(&slice)
		if start := time.UnixMilli(slice * clickstore.SliceLength.Milliseconds()).UTC(); clickstore.DayNumber(start) == day.Number {
			arrivals.Starts = append(arrivals.Starts, start)
		}
		return err
	})
	return arrivals, err
}

// Frequent deals the visitors into 256 lists and counts each by itself, within the processor's cache. A GROUP BY of
// millions of visitors takes twice as long, and more if several cores must merge their counts.
func (e *engine) Frequent(ctx context.Context, q clickstore.Query, _ int64, times int) (visitors []uint64, err error) {
	sql := fmt.Sprintf(`SELECT arrayJoin(arrayFilter((one, nth) -> nth = %d, dealt, arrayEnumerateUniq(dealt)))
		FROM (
			SELECT groupArray(visitor) AS dealt FROM clicks
			WHERE indexHint(workspace = %d AND day = %d) AND time >= %d AND time < %d
			GROUP BY toUInt8(visitor)
		)
		SETTINGS max_threads = 1`, times, q.Workspace, clickstore.DayNumber(q.From), q.From.UnixMilli(), q.To.UnixMilli())
	err = e.Query(ctx, sql, nil, func(row clickstore.Row) error {
		var visitor uint64
		err := row.Scan(&visitor)
		visitors = append(visitors, visitor)
		return err
	})
	return visitors, err
}
