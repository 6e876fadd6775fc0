package collector

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/retry"
)

const tidyEvery = 10 * time.Minute

// tidy deletes what could tie a click to an address, once its time is over.
func (c *Collector) tidy(ctx context.Context) {
	for {
		now := time.Now()
		err := errors.Join(c.config.Links.DeleteSalts(ctx, now), c.aside.deleteBefore(now.Add(-enrich.SaltLifetime)))
		if err != nil && ctx.Err() == nil {
			c.config.Log.Warn("old salts or set-aside records were not deleted", "error", err)
		}
		if !retry.Sleep(ctx, tidyEvery) {
			return
		}
	}
}
