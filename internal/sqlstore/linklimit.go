package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// UseClick takes one click from a link's limit, and reports whether there was one left. It answers link.ErrCounting
// while that is not known.
func (s *Store) UseClick(ctx context.Context, id int64) (bool, error) {
	return useClick(s.write(ctx), id)
}

func useClick(db *gorm.DB, id int64) (bool, error) {
	const clickLeft = "id = ? AND (max_clicks = 0 OR used_clicks < max_clicks)"
	result := db.Exec("UPDATE links SET used_clicks = used_clicks + 1 WHERE counting_since = 0 AND "+clickLeft, id)
	if result.Error != nil || result.RowsAffected == 1 {
		return result.Error == nil, result.Error
	}
	// This does not ask for counting_since, since the count may have ended just after the update.
	var heldBack int64
	if err := db.Model(&linkRow{}).Where(clickLeft, id).Count(&heldBack).Error; err != nil || heldBack == 0 {
		return false, err
	}
	return false, link.ErrCounting
}

// CountingLinks returns the links whose earlier clicks have yet to be counted against their limits, oldest first.
func (s *Store) CountingLinks(ctx context.Context) ([]link.Link, error) {
	return findLinks(s.read(ctx).Where("counting_since > 0").Order("counting_since").Limit(valuesPerQuery))
}

// EndCount stores the clicks that a link has used, unless its limit was removed or set anew since it was read.
func (s *Store) EndCount(ctx context.Context, l link.Link, used int64) error {
	return s.write(ctx).Exec("UPDATE links SET used_clicks = ?, counting_since = 0 WHERE id = ? AND counting_since = ?",
		used, l.ID, millis(l.CountingSince)).Error
}
