package clickhouse

import (
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// landingLimit is how long after it began an unfinished write may still land.
const landingLimit = 2 * clickstore.TimeLimit

// changeClock is the server's clock. A row gets its time when its insert begins, and shows only when that ends. So while
// a write is open, the position lies before it, and also a whole insert back, since the writer's clock may be ahead.
func changeClock() clickstore.ChangeClock {
	const now = "toUnixTimestamp64Milli(now64(3))"
	firstOpen := fmt.Sprintf("arrayMin(arrayFilter((began, still_open) -> still_open > 0 AND began > %s - %d, sumMap(open_writes).1, sumMap(open_writes).2))",
		now, landingLimit.Milliseconds())
	return clickstore.ChangeClock{
		Position: fmt.Sprintf("if(%[1]s = 0, %[2]s, least(%[1]s, %[2]s - %[3]d)) - %[4]d", firstOpen, now, insertLimit.Milliseconds(), clockSlack.Milliseconds()),
		Latest:   now,
		Stored:   "version <= -%d",
		// A write that failed has stamped its days only at its start.
		Written: fmt.Sprintf("written_at + %d >= %%d", (landingLimit + time.Minute).Milliseconds()),
	}
}
