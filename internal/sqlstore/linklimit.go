package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// UseClick takes one click from a link's limit, and reports whether there was one left. It answers link.ErrCounting
// while visitors have to wait for the count of the link's earlier clicks.
func (s *Store) UseClick(ctx context.Context, id int64) (bool, error) {
	return useClick(s.write(ctx), id)
}

func useClick(db *gorm.DB, id int64) (bool, error) {
	const clickLeft = "id = ? AND (max_clicks = 0 OR used_clicks < max_clicks)"
	result := db.Exec("UPDATE links SET used_clicks = used_clicks + 1 WHERE counting_since <= ? AND "+clickLeft,
		millis(time.Now().Add(-link.CountPause)), id)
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

// CountingLinks returns the links whose earlier clicks have yet to be counted against their limits, newest first,
// since visitors may be waiting for those.
func (s *Store) CountingLinks(ctx context.Context) ([]link.Link, error) {
	return findLinks(s.read(ctx).Where("counting_since > 0").Order("counting_since DESC").Limit(valuesPerQuery))
}

// SaveCount puts a new count of a link's earlier clicks in place of the last, and ends the counting if it is complete.
// It does nothing if the link's limit was removed or set anew since the link was read.
func (s *Store) SaveCount(ctx context.Context, l link.Link, earlier int64, complete bool) error {
	since := millis(l.CountingSince)
	if complete {
		since = 0
	}
	// MySQL assigns from left to right, so used_clicks must come before earlier_clicks.
	return s.write(ctx).Exec(`UPDATE links SET used_clicks = used_clicks - earlier_clicks + ?, earlier_clicks = ?, counting_since = ?
		WHERE id = ? AND counting_since = ?`, earlier, earlier, since, l.ID, millis(l.CountingSince)).Error
}
