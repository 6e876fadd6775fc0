package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

type historyRow struct {
	ID     int64
	LinkID int64
	At     int64
	Actor  string
	Action link.Action
	Edits  string
}

func (historyRow) TableName() string { return "link_history" }

func newHistoryRow(id int64, e link.Entry) (historyRow, error) {
	row := historyRow{LinkID: id, At: millis(e.At), Actor: e.Actor, Action: e.Action}
	err := encodeList(&row.Edits, e.Edits)
	return row, err
}

// History returns the newest entries of a link that come before an entry's id, or before none if that is 0.
func (s *Store) History(ctx context.Context, id, before int64, limit int) ([]link.Entry, error) {
	query := s.read(ctx).Where("link_id = ?", id).Order("id DESC").Limit(limit)
	if before != 0 {
		query = query.Where("id < ?", before)
	}
	return findEntries(query)
}

// VariantHistory implements link.VariantLog. A user's text cannot look like the field, since JSON escapes its quotes.
func (s *Store) VariantHistory(ctx context.Context, id int64) ([]link.Entry, error) {
	return findEntries(s.read(ctx).Where("link_id = ? AND (action IN (?, ?) OR edits LIKE ?)",
		id, link.Created, link.Imported, `%"field":"variants"%`).Order("id"))
}

func findEntries(query *gorm.DB) ([]link.Entry, error) {
	var rows []historyRow
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	entries := make([]link.Entry, len(rows))
	for i, row := range rows {
		entries[i] = link.Entry{ID: row.ID, At: instant(row.At), Actor: row.Actor, Action: row.Action}
		if err := decodeList(row.Edits, &entries[i].Edits); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
