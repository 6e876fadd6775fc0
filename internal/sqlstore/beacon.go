package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/conversion/record"
)

// ConversionsOfClick returns the ids of a click's conversions that have an external id, deleted ones included.
func (s *Store) ConversionsOfClick(ctx context.Context, c record.Click, externalID string) ([]uint64, error) {
	var ids []int64
	// The link is left out so that the index of times is used: a busy link has many conversions, and a millisecond few.
	err := s.read(ctx).Model(&conversionRow{}).
		Where("clicked_at = ? AND click_id = ? AND external_id = ?", millis(c.Time), int64(c.ID), externalID).Pluck("id", &ids).Error
	return convert(ids, func(id int64) uint64 { return uint64(id) }), err
}
