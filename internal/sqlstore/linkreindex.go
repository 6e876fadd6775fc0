package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// ReindexAccents takes the accents out of the search text of links that an older Hoptrail stored. It works from the
// newest link to the oldest in short transactions, and goes on where an earlier run stopped.
func (s *Store) ReindexAccents(ctx context.Context, _ time.Time) error {
	var last int64
	if err := s.read(ctx).Raw("SELECT value FROM counters WHERE name = 'accented_links'").Scan(&last).Error; err != nil {
		return err
	}
	for last > 0 {
		var rows []linkRow
		if err := s.read(ctx).Select("id, search_text").Where("id <= ?", last).Order("id DESC").Limit(valuesPerQuery).Find(&rows).Error; err != nil {
			return err
		}
		var accented []int64
		for _, row := range rows {
			if link.SearchForm(row.SearchText) != row.SearchText {
				accented = append(accented, row.ID)
			}
		}
		if last = 0; len(rows) > 0 {
			last = rows[len(rows)-1].ID - 1
		}
		if err := s.transact(ctx, func(tx *gorm.DB) error { return reindex(tx, accented, last) }); err != nil {
			return err
		}
	}
	return nil
}

// reindex writes the search text and the index of links anew, and notes the id of the newest link that is still to do.
func reindex(tx *gorm.DB, ids []int64, next int64) error {
	links, err := lockLinks(tx, ids)
	if err != nil {
		return err
	}
	var index linkIndex
	for i := range links {
		l := &links[i]
		if err := unindex(tx, l); err != nil {
			return err
		}
		text := l.SearchText()
		if err := tx.Exec("UPDATE links SET search_text = ? WHERE id = ?", text, l.ID).Error; err != nil {
			return err
		}
		index.add(l, text)
	}
	if err := index.insert(tx); err != nil {
		return err
	}
	return tx.Exec("UPDATE counters SET value = ? WHERE name = 'accented_links'", next).Error
}
