package sqlstore

import "context"

// PurgedBetween returns, in order, up to limit ids of purged links from least to greatest.
func (s *Store) PurgedBetween(ctx context.Context, least, greatest int64, limit int) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Model(&purgedRow{}).Where("link_id BETWEEN ? AND ?", least, greatest).Order("link_id").Limit(limit).Pluck("link_id", &ids).Error
	return ids, err
}
