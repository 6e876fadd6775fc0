package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm/clause"
)

// erasedUntil selects a time. The clicks of every link that was purged before it have been erased.
const erasedUntil = "COALESCE((SELECT value FROM counters WHERE name = 'erased_until'), 0)"

// Unerased returns the purged links that may still have clicks in the click store, and so must be hidden from answers.
func (s *Store) Unerased(ctx context.Context) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Model(&purgedRow{}).Where("purged_at >= "+erasedUntil).Pluck("link_id", &ids).Error
	return ids, err
}

// MarkErased notes that the links purged before a time have no clicks left. It writes nothing if that is no news.
func (s *Store) MarkErased(ctx context.Context, purgedBefore time.Time) error {
	var news int64
	err := s.read(ctx).Model(&purgedRow{}).Where("purged_at >= "+erasedUntil+" AND purged_at < ?", millis(purgedBefore)).Count(&news).Error
	if err != nil || news == 0 {
		return err
	}
	replace := clause.OnConflict{Columns: []clause.Column{{Name: "name"}}, DoUpdates: clause.AssignmentColumns([]string{"value"})}
	return s.write(ctx).Table("counters").Clauses(replace).Create(map[string]any{"name": "erased_until", "value": millis(purgedBefore)}).Error
}
