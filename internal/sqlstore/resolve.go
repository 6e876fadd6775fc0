package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// changeLifetime is how long the feed keeps a change. A redirector that finds a gap in the numbers empties its cache.
const changeLifetime = 24 * time.Hour

type changeRow struct {
	Seq      int64 `gorm:"primaryKey;autoIncrement:false"`
	DomainID int64
	Slug     string
	At       int64
}

func (changeRow) TableName() string { return "link_changes" }

// announce adds addresses to the change feed. Numbers come from a counter and not from AUTO_INCREMENT, whose ids can
// commit out of order: here they commit in order and leave no gap.
func announce(tx *gorm.DB, now time.Time, addresses ...link.Address) error {
	if len(addresses) == 0 {
		return nil
	}
	last, err := advance(tx, "changes", int64(len(addresses)))
	if err != nil {
		return err
	}
	rows := make([]changeRow, len(addresses))
	for i, a := range addresses {
		rows[i] = changeRow{Seq: last - int64(len(rows)-1-i), DomainID: a.Domain, Slug: a.Slug, At: millis(now)}
	}
	if err := insertAll(tx, rows); err != nil {
		return err
	}
	var firstKept int64
	err = tx.Raw("SELECT seq FROM link_changes WHERE at >= ? ORDER BY seq LIMIT 1", millis(now.Add(-changeLifetime))).Scan(&firstKept).Error
	if err != nil {
		return err
	}
	return tx.Exec("DELETE FROM link_changes WHERE seq < ?", firstKept).Error
}

// LastChange returns the number of the newest change.
func (s *Store) LastChange(ctx context.Context) (int64, error) {
	var seq int64
	err := s.read(ctx).Raw("SELECT value FROM counters WHERE name = 'changes'").Scan(&seq).Error
	return seq, err
}

// Changes returns the changes that follow a number, oldest first.
func (s *Store) Changes(ctx context.Context, after int64, limit int) ([]link.Change, error) {
	var rows []changeRow
	err := s.read(ctx).Where("seq > ?", after).Order("seq").Limit(limit).Find(&rows).Error
	return convert(rows, func(r changeRow) link.Change {
		return link.Change{Seq: r.Seq, Address: link.Address{Domain: r.DomainID, Slug: r.Slug}}
	}), err
}

// LinkAt returns the link with exactly this address, deleted or not, or a NotFound fault.
func (s *Store) LinkAt(ctx context.Context, a link.Address) (link.Link, error) {
	return oneLink(s.read(ctx).Where("domain_id = ? AND slug = ?", a.Domain, a.Slug))
}

// SlugsLike returns up to two custom slugs of undeleted links that differ from the address's only in letter case.
func (s *Store) SlugsLike(ctx context.Context, a link.Address) ([]string, error) {
	var slugs []string
	folded := link.Fold(a.Slug)
	err := s.read(ctx).Raw(`SELECT slug FROM links WHERE domain_id = ? AND slug = ? AND folded_slug = slug AND deleted_at = 0
		UNION ALL SELECT slug FROM links WHERE domain_id = ? AND folded_slug = ? AND folded_slug <> slug AND deleted_at = 0
		LIMIT 2`, a.Domain, folded, a.Domain, folded).Scan(&slugs).Error
	return slugs, err
}
