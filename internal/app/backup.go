package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/hoptrail/hoptrail/internal/backup"
)

const (
	// backupPatience bounds a backup's wait for the clicks in flight, since a backup is needed most when something is broken.
	backupPatience = 30 * time.Second
	backupPoll     = 100 * time.Millisecond
)

// Backup writes an archive of stores that no server on this machine holds.
func Backup(ctx context.Context, s Settings, to io.Writer) error {
	if err := s.requireStores(); err != nil {
		return fmt.Errorf("nothing to back up: %w", err)
	}
	s.Existing = true
	s.Redirector.SpoolSize, s.Collector.DrainTime = math.MaxInt64, time.Second
	return withStores(ctx, s, func(n *node) error {
		source := backup.Source{Links: n.store, Clicks: n.clicks}
		if s.onServers() {
			source.AwaitClicks = n.awaitStored
		} else if err := n.storeSpooled(ctx); err != nil {
			return err
		}
		return source.Write(ctx, to)
	})
}

// Restore fills empty stores from an archive that has been verified. Call RollUp after it.
func Restore(ctx context.Context, s Settings, archive io.Reader, summary backup.Summary) error {
	s.restoring = true
	return withStores(ctx, s, func(n *node) error {
		if err := (backup.Target{Links: n.store, Clicks: n.clicks}).Restore(ctx, archive, summary); err != nil {
			return err
		}
		install, err := n.store.InstallID(ctx)
		if err != nil {
			return err
		}
		return n.clicks.SetInstall(ctx, install)
	})
}

// storeSpooled collects the clicks that a killed server left in its spool.
func (n *node) storeSpooled(ctx context.Context) error {
	spooled, err := n.openSpool(ctx)
	if err != nil {
		return err
	}
	n.start("collector", n.newCollector(spooled).Run)
	for spooled.Backlog().Bytes > 0 && ctx.Err() == nil {
		time.Sleep(backupPoll)
	}
	return ctx.Err()
}

// awaitStored waits until the clicks from before a time are in the click store.
func (n *node) awaitStored(ctx context.Context, before time.Time) error {
	for giveUp := time.After(backupPatience); ; {
		health, err := n.monitor.Health(ctx)
		if err != nil || health.AsOf.After(before) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-giveUp:
			n.log.Warn("the pipeline lags, so the backup lacks some of the latest clicks", "complete_until", health.AsOf)
			return nil
		case <-time.After(backupPoll):
		}
	}
}

func (n *node) refuseUnfinishedRestore(ctx context.Context) error {
	if n.settings.restoring {
		return nil
	}
	checksum, err := n.store.UnfinishedRestore(ctx)
	if checksum != "" {
		return errors.New("a restore into these stores is running or was interrupted; let it finish, or run the same `hoptrail restore` again")
	}
	return err
}
