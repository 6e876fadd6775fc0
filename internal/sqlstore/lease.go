package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm/clause"
)

type leaseRow struct {
	Name      string `gorm:"primaryKey"`
	Holder    string
	ExpiresAt int64
}

func (leaseRow) TableName() string { return "leases" }

// Lease gives or renews a lease for a term, unless another holder's is still running, and reports whether it did. Terms
// run on the database's clock, so the holders' clocks need not agree.
func (s *Store) Lease(ctx context.Context, name, holder string, term time.Duration) (bool, error) {
	now := "CAST(unixepoch('subsec') * 1000 AS INTEGER)"
	if s.mysql {
		now = "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)"
	}
	if err := s.write(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(&leaseRow{Name: name}).Error; err != nil {
		return false, err
	}
	result := s.write(ctx).Exec("UPDATE leases SET holder = ?, expires_at = "+now+" + ? WHERE name = ? AND (holder = ? OR expires_at <= "+now+")",
		holder, term.Milliseconds(), name, holder)
	return result.RowsAffected == 1, result.Error
}
