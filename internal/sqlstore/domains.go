package sqlstore

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

type domainRow struct {
	ID          int64
	WorkspaceID int64
	Host        string
	RootURL     string
	NotFoundURL string
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
	Removed     bool
}

func (domainRow) TableName() string { return "domains" }

// Domains returns the domains of all workspaces, removed ones included.
func (s *Store) Domains(ctx context.Context) ([]link.Domain, error) {
	var rows []domainRow
	err := s.read(ctx).Order("id").Find(&rows).Error
	return convert(rows, func(r domainRow) link.Domain {
		return link.Domain{
			ID: r.ID, Workspace: r.WorkspaceID, Host: r.Host, RootURL: r.RootURL, NotFoundURL: r.NotFoundURL,
			CreatedAt: instant(r.CreatedAt), Removed: r.Removed,
		}
	}), err
}

// AddDomain registers a domain and sets its id. A host that was removed gets its old id back.
func (s *Store) AddDomain(ctx context.Context, d *link.Domain) error {
	err := s.transact(ctx, func(tx *gorm.DB) error {
		// The feed's counter comes first: its lock keeps two registrations of one host apart.
		if err := announce(tx, d.CreatedAt, link.Address{}); err != nil {
			return err
		}
		row := domainRow{WorkspaceID: d.Workspace, Host: d.Host, RootURL: d.RootURL, NotFoundURL: d.NotFoundURL, CreatedAt: millis(d.CreatedAt)}
		if err := tx.Raw("SELECT id FROM domains WHERE host = ? AND removed", d.Host).Scan(&row.ID).Error; err != nil {
			return err
		}
		// Its last owner's files must not vouch for their apps on the new owner's domain.
		if err := dropFiles(tx, row.ID); err != nil {
			return err
		}
		err := tx.Save(&row).Error
		d.ID = row.ID
		return err
	})
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return fault.New(fault.Conflict, "domain_taken", "The domain %s is already registered.", d.Host)
	}
	return err
}

// UpdateDomain saves where a domain sends the visitors of its root and of unknown slugs.
func (s *Store) UpdateDomain(ctx context.Context, d link.Domain, now time.Time) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := announce(tx, now, link.Address{}); err != nil {
			return err
		}
		return tx.Exec("UPDATE domains SET root_url = ?, not_found_url = ? WHERE id = ?", d.RootURL, d.NotFoundURL, d.ID).Error
	})
}

// RemoveDomain unregisters a domain that has no links.
func (s *Store) RemoveDomain(ctx context.Context, id int64, now time.Time) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := announce(tx, now, link.Address{}); err != nil {
			return err
		}
		result := tx.Exec("UPDATE domains SET removed = TRUE WHERE id = ? AND NOT EXISTS (SELECT 1 FROM links WHERE domain_id = ?)", id, id)
		if result.Error == nil && result.RowsAffected == 0 {
			return fault.New(fault.Conflict, "domain_in_use", "This domain still has links. Move or purge them first, those in the bin too.")
		}
		if result.Error != nil {
			return result.Error
		}
		return dropFiles(tx, id)
	})
}

type blockedHostRow struct {
	Host string `gorm:"primaryKey"`
}

func (blockedHostRow) TableName() string { return "blocked_hosts" }

// BlockedHosts returns the hosts that no link may lead to, in order.
func (s *Store) BlockedHosts(ctx context.Context) ([]string, error) {
	var hosts []string
	err := s.read(ctx).Model(&blockedHostRow{}).Order("host").Pluck("host", &hosts).Error
	return hosts, err
}

// BlockHost adds a host to the list.
func (s *Store) BlockHost(ctx context.Context, host string) error {
	return s.write(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(&blockedHostRow{host}).Error
}

// UnblockHost takes a host off the list.
func (s *Store) UnblockHost(ctx context.Context, host string) error {
	return s.write(ctx).Exec("DELETE FROM blocked_hosts WHERE host = ?", host).Error
}
