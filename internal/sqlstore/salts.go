package sqlstore

import (
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

const saltSize = 32

type saltRow struct {
	Day       int64 `gorm:"primaryKey;autoIncrement:false"`
	Secret    []byte
	ExpiresAt int64
}

func (saltRow) TableName() string { return "salts" }

// Salt returns the random secret of a day, and keeps it at least until the given time. The first caller makes it.
func (s *Store) Salt(ctx context.Context, day int64, keepUntil time.Time) ([]byte, error) {
	var row saltRow
	if err := s.read(ctx).Where("day = ?", day).Find(&row).Error; err != nil || row.ExpiresAt >= millis(keepUntil) {
		return row.Secret, err
	}
	fresh := saltRow{Day: day, Secret: make([]byte, saltSize), ExpiresAt: millis(keepUntil)}
	rand.Read(fresh.Secret)
	keepSecret := clause.OnConflict{Columns: []clause.Column{{Name: "day"}}, DoUpdates: clause.AssignmentColumns([]string{"expires_at"})}
	err := s.transact(ctx, func(tx *gorm.DB) error {
		if err := tx.Clauses(keepSecret).Create(&fresh).Error; err != nil {
			return err
		}
		return tx.Where("day = ?", day).Take(&row).Error
	})
	return row.Secret, err
}

// DeleteSalts deletes the salts whose time is over.
func (s *Store) DeleteSalts(ctx context.Context, now time.Time) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		// A deleted row's bytes stay in its page until the space is used again.
		if err := tx.Exec("UPDATE salts SET secret = ? WHERE expires_at <= ?", make([]byte, saltSize), millis(now)).Error; err != nil {
			return err
		}
		return tx.Exec("DELETE FROM salts WHERE expires_at <= ?", millis(now)).Error
	})
}
