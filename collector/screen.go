package collector

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

// fewPurged is how many purged links are cheaper to fetch than a batch's links are to ask about.
const fewPurged = 1000

// screen drops the clicks that were erased on purpose, so that a replay cannot bring them back.
func (c *Collector) screen(ctx context.Context, b *batch) error {
	horizon, err := c.config.Links.Horizon(ctx, time.Now())
	if err != nil {
		return err
	}
	if !horizon.Start.IsZero() {
		c.drop(b, "retention", func(e click.Event) bool { return horizon.Expired(e.Time) })
	}
	deleted, err := c.config.Links.DeletedWorkspaces(ctx)
	if err != nil {
		return err
	}
	if len(deleted) > 0 {
		c.drop(b, "purged", func(e click.Event) bool {
			_, found := slices.BinarySearch(deleted, e.Workspace)
			return found
		})
	}
	purged, err := c.purged(ctx, b.events)
	if len(purged) > 0 {
		c.drop(b, "purged", func(e click.Event) bool {
			_, found := slices.BinarySearch(purged, e.Link)
			return found
		})
	}
	return err
}

// purged returns sorted ids of purged links, among them all that the events name.
func (c *Collector) purged(ctx context.Context, events []click.Event) ([]int64, error) {
	if len(events) == 0 {
		return nil, nil
	}
	links := make([]int64, len(events))
	for i := range events {
		links[i] = events[i].Link
	}
	purged, err := c.config.Links.PurgedBetween(ctx, slices.Min(links), slices.Max(links), fewPurged)
	if err != nil || len(purged) < fewPurged {
		return purged, err
	}
	slices.Sort(links)
	purged, err = c.config.Links.PurgedAmong(ctx, slices.Compact(links))
	slices.Sort(purged)
	return purged, err
}

func (c *Collector) drop(b *batch, reason string, unwanted func(click.Event) bool) {
	before := len(b.events)
	b.events = slices.DeleteFunc(b.events, unwanted)
	c.metrics.skipped.WithLabelValues(reason).Add(float64(before - len(b.events)))
}
