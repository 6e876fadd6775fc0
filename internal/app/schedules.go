package app

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/jobs"
)

// BackupSettings turn on scheduled backups, if they name a folder.
type BackupSettings struct {
	BackupDir   string
	BackupEvery time.Duration
	BackupKeep  int
}

// startBackups runs beside the API, which has both stores and can wait for the clicks in flight.
func (n *node) startBackups(ctx context.Context) error {
	s := n.settings.Backup
	switch {
	case s.BackupDir == "":
		return nil
	case s.BackupEvery < time.Second:
		return errors.New("--backup-every must be a time of at least 1s, such as 24h")
	case s.BackupKeep < 1:
		return errors.New("--backup-keep must be at least 1")
	}
	install, err := n.store.InstallID(ctx)
	if err != nil {
		return err
	}
	schedule := backup.Schedule{
		Source: backup.Source{Links: n.store, Clicks: n.clicks, AwaitClicks: n.awaitStored},
		Folder: s.BackupDir, Install: install, Every: s.BackupEvery, Keep: s.BackupKeep,
	}
	n.startJobs("backups", func() []jobs.Job { return []jobs.Job{schedule.Job()} })
	return nil
}

// startGeoUpdates takes no lease, since each process has a folder of its own.
func (n *node) startGeoUpdates() {
	if n.settings.GeoIPUpdate {
		n.start("GeoIP updates", func(ctx context.Context) error {
			n.jobs.RunHere(ctx, n.geoUpdater.Job())
			return nil
		})
	}
}
