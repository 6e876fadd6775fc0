package main

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
)

const settleEvery = 100 * time.Millisecond

// settleTime bounds a backup's wait for the clicks in flight, since a backup is needed most when something is broken.
const settleTime = 30 * time.Second

func (n *node) wireBackup(ctx context.Context, _ apiFlags, config *api.Config) error {
	config.Backup = backup.Source{Links: n.store, Clicks: config.Clicks, Settle: n.settler(config.Pipeline)}
	return n.refuseUnfinishedRestore(ctx)
}

// settler waits until the clicks from before a time are in the click store.
func (n *node) settler(monitor *freshness.Monitor) func(context.Context, time.Time) error {
	return func(ctx context.Context, before time.Time) error {
		for giveUp := time.After(settleTime); ; {
			health, err := monitor.Health(ctx)
			if err != nil || health.AsOf.After(before) {
				return err
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-giveUp:
				n.log.Warn("the pipeline lags, so the backup lacks some of the latest clicks", "complete_until", health.AsOf)
				return nil
			case <-time.After(settleEvery):
			}
		}
	}
}

func (n *node) refuseUnfinishedRestore(ctx context.Context) error {
	checksum, err := n.store.UnfinishedRestore(ctx)
	if checksum != "" {
		return errors.New("a restore into these stores is running or was interrupted; let it finish, or run the same `hoptrail restore` again")
	}
	return err
}
