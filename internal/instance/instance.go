// Package instance holds what concerns a whole install and no single workspace: its size, its health, how long it keeps
// clicks, its backups and its GeoIP data.
package instance

import (
	"context"
	"io"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
)

const maxRetentionDays = 36_500

// Store is the link store, as the admin sees it.
type Store interface {
	WorkspaceUsage(ctx context.Context) ([]account.WorkspaceUsage, error)
	Bytes(ctx context.Context) (int64, error)
	RetentionDays(ctx context.Context) (int, error)
	SetRetentionDays(ctx context.Context, days int) error
}

// Config is what the service works with.
type Config struct {
	Store    Store
	Clicks   *clickstore.Store
	Pipeline *freshness.Monitor
	Jobs     *jobs.Runner
	Backup   backup.Source
	Places   *geo.DB
	Updater  *geo.Updater
}

// Service lets the admin see and run the install.
type Service struct{ config Config }

// NewService returns a Service.
func NewService(c Config) *Service { return &Service{c} }

// Usage is how much the install holds.
type Usage struct {
	Workspaces     []account.WorkspaceUsage
	LinkStoreBytes int64
	ClickStore     clickstore.Usage
}

// Usage measures both stores.
func (s *Service) Usage(ctx context.Context, by account.Actor) (u Usage, err error) {
	if err := by.Require(account.Admins); err != nil {
		return u, err
	}
	if u.Workspaces, err = s.config.Store.WorkspaceUsage(ctx); err != nil {
		return u, err
	}
	if u.ClickStore, err = s.config.Clicks.Usage(ctx); err != nil {
		return u, err
	}
	u.LinkStoreBytes, err = s.config.Store.Bytes(ctx)
	return u, err
}

// Health returns how far clicks have got, and the last run of each background job.
func (s *Service) Health(ctx context.Context, by account.Actor) (freshness.Health, []jobs.Status, error) {
	if err := by.Require(account.Admins); err != nil {
		return freshness.Health{}, nil, err
	}
	health, err := s.config.Pipeline.Health(ctx)
	if err != nil {
		return health, nil, err
	}
	statuses, err := s.config.Jobs.Statuses(ctx)
	return health, statuses, err
}

// RetentionDays returns for how many whole UTC days before today clicks are kept, or 0 for ever. Anyone may know it.
func (s *Service) RetentionDays(ctx context.Context) (int, error) {
	return s.config.Store.RetentionDays(ctx)
}

// SetRetentionDays changes the retention. Upkeep then deletes older clicks for good.
func (s *Service) SetRetentionDays(ctx context.Context, by account.Actor, days int) error {
	if err := by.Require(account.Admins); err != nil {
		return err
	}
	if days < 0 || days > maxRetentionDays {
		return fault.BadField("days", "Clicks can be kept for 1 to %d days, or for ever with 0.", maxRetentionDays)
	}
	return s.config.Store.SetRetentionDays(ctx, days)
}

// WriteBackup streams an archive of every workspace, with the install's secrets.
func (s *Service) WriteBackup(ctx context.Context, by account.Actor, to io.Writer) error {
	if err := by.Require(account.Admins); err != nil {
		return err
	}
	return s.config.Backup.Write(ctx, to)
}

// GeoIP returns the data that places new clicks. A shared report needs it too, to credit the data's makers.
func (s *Service) GeoIP(by account.Actor) ([]geo.Source, error) {
	if err := by.Require(account.Readers); err != nil {
		return nil, err
	}
	return s.config.Places.Sources(), nil
}

// UpdateGeoIP downloads city and network data, and returns the data that is then in use.
func (s *Service) UpdateGeoIP(ctx context.Context, by account.Actor) ([]geo.Source, error) {
	if err := by.Require(account.Admins); err != nil {
		return nil, err
	}
	// Closing the page does not waste the download.
	_, err := s.config.Updater.Update(context.WithoutCancel(ctx))
	s.config.Places.Reload()
	return s.config.Places.Sources(), err
}
