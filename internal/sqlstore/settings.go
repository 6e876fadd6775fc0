package sqlstore

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/retention"
)

type settingRow struct {
	Name  string `gorm:"primaryKey"`
	Value string
}

func (settingRow) TableName() string { return "settings" }

// setting returns a setting's value, or "" when it has none.
func (s *Store) setting(ctx context.Context, name string) (string, error) {
	var row settingRow
	err := s.read(ctx).Where("name = ?", name).Find(&row).Error
	return row.Value, err
}

func (s *Store) setSetting(ctx context.Context, name, value string) error {
	return s.write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&settingRow{name, value}).Error
}

// Secret returns the instance's random secret of that name. The first process to ask makes it.
func (s *Store) Secret(ctx context.Context, name string) (string, error) {
	name = "secret." + name
	// Reading comes first, so that a start needs no room on the disk.
	if secret, err := s.setting(ctx, name); err != nil || secret != "" {
		return secret, err
	}
	if err := s.write(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(&settingRow{name, rand.Text()}).Error; err != nil {
		return "", err
	}
	return s.setting(ctx, name)
}

// RetentionDays returns for how many whole UTC days before today clicks are kept, or 0 for ever.
func (s *Store) RetentionDays(ctx context.Context) (int, error) {
	days, err := s.setting(ctx, "retention_days")
	if err != nil || days == "" {
		return 0, err
	}
	return strconv.Atoi(days)
}

// SetRetentionDays changes the retention.
func (s *Store) SetRetentionDays(ctx context.Context, days int) error {
	return s.setSetting(ctx, "retention_days", strconv.Itoa(days))
}

// Horizon returns the horizon of the retention at a time, and saves it if it has moved.
func (s *Store) Horizon(ctx context.Context, now time.Time) (retention.Horizon, error) {
	var start int64
	if err := s.read(ctx).Raw("SELECT value FROM counters WHERE name = 'horizon'").Scan(&start).Error; err != nil {
		return retention.Horizon{}, err
	}
	stored := retention.Horizon{Start: instant(start)}
	days, err := s.RetentionDays(ctx)
	due := stored.Advance(now, days)
	if err != nil || due == stored {
		return stored, err
	}
	start = millis(due.Start)
	return due, s.write(ctx).Exec("UPDATE counters SET value = ? WHERE name = 'horizon' AND value < ?", start, start).Error
}

// advance adds n to a counter and returns its new value. The counter's row stays locked until tx ends, so
// transactions commit in the order of their numbers.
func advance(tx *gorm.DB, counter string, n int64) (int64, error) {
	if err := tx.Exec("UPDATE counters SET value = value + ? WHERE name = ?", n, counter).Error; err != nil {
		return 0, err
	}
	var value int64
	err := tx.Raw("SELECT value FROM counters WHERE name = ?", counter).Scan(&value).Error
	return value, err
}
