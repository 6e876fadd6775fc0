package collector

import (
	"context"

	"github.com/hoptrail/hoptrail/collector/internal/upkeep"
	"github.com/hoptrail/hoptrail/internal/jobs"
)

// Upkeep returns the jobs that keep links' totals and rollups current, and erase what must go. They share memory, so
// they must run as one group.
func Upkeep(clicks upkeep.Clicks, links upkeep.Links) []jobs.Job {
	return upkeep.New(clicks, links).Jobs()
}

// CatchUp does at once what Upkeep would do in time, and reports how many days it has rolled up.
func CatchUp(ctx context.Context, clicks upkeep.Clicks, links upkeep.Links, progress func(done, total int)) error {
	return upkeep.New(clicks, links).CatchUp(ctx, progress)
}
