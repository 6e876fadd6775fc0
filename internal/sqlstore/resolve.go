package sqlstore

import (
	"context"
	"slices"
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

// LinkAt returns the link with exactly this slug or alias, deleted or not, or a NotFound fault. It is one statement, so
// that a rename cannot come between the two look-ups.
func (s *Store) LinkAt(ctx context.Context, a link.Address) (link.Link, error) {
	return oneLink(s.read(ctx).Where(`id = COALESCE((SELECT own.id FROM links own WHERE own.domain_id = ? AND own.slug = ?),
		(SELECT other.link_id FROM link_aliases other WHERE other.domain_id = ? AND other.slug = ?))`, a.Domain, a.Slug, a.Domain, a.Slug))
}

// SlugsLike returns up to two custom slugs or aliases, of different undeleted links, that differ from the address's
// only in letter case.
func (s *Store) SlugsLike(ctx context.Context, a link.Address) ([]string, error) {
	var rows []aliasRow
	folded := link.Fold(a.Slug)
	aliases := "link_aliases a"
	if !s.mysql {
		aliases += " INDEXED BY link_aliases_folded" // SQLite would rather read all of the domain's aliases by their primary key.
	}
	// The limit is one more than the rows that a single link can give.
	err := s.read(ctx).Raw(`SELECT id AS link_id, slug FROM links WHERE domain_id = ? AND slug = ? AND folded_slug = slug AND deleted_at = 0
		UNION ALL SELECT id, slug FROM links WHERE domain_id = ? AND folded_slug = ? AND folded_slug <> slug AND deleted_at = 0
		UNION ALL SELECT l.id, a.slug FROM `+aliases+` JOIN links l ON l.id = a.link_id WHERE a.domain_id = ? AND a.folded_slug = ? AND l.deleted_at = 0
		LIMIT ?`, a.Domain, folded, a.Domain, folded, a.Domain, folded, link.MaxAliases+2).Scan(&rows).Error
	if len(rows) == 0 {
		return nil, err
	}
	slugs := []string{rows[0].Slug}
	if i := slices.IndexFunc(rows, func(r aliasRow) bool { return r.LinkID != rows[0].LinkID }); i >= 0 {
		slugs = append(slugs, rows[i].Slug)
	}
	return slugs, err
}
