package sqlstore

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// purgedRow stays for ever, so that no replay brings back a purged link's clicks.
type purgedRow struct {
	LinkID   int64 `gorm:"primaryKey;autoIncrement:false"`
	PurgedAt int64
}

func (purgedRow) TableName() string { return "purged_links" }

// PurgeLinks removes the links of a workspace for good, and returns the ids that it found.
func (s *Store) PurgeLinks(ctx context.Context, workspace int64, ids []int64, now time.Time) ([]int64, error) {
	return s.purgeLinks(ctx, workspace, ids, now, func(*link.Link) error { return nil })
}

// PurgeDeletedLinks is PurgeLinks, but removes none of the links unless all of them are in the bin.
func (s *Store) PurgeDeletedLinks(ctx context.Context, workspace int64, ids []int64, now time.Time) ([]int64, error) {
	return s.purgeLinks(ctx, workspace, ids, now, func(l *link.Link) error {
		if l.Shelf() != link.Bin {
			return link.NotDeleted(l)
		}
		return nil
	})
}

// purgeLinks calls check while it holds the links' locks, so that no link can change between the check and the purge.
func (s *Store) purgeLinks(ctx context.Context, workspace int64, ids []int64, now time.Time, check func(*link.Link) error) (found []int64, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		links, err := lockLinks(tx, ids)
		if err != nil {
			return err
		}
		links = slices.DeleteFunc(links, func(l link.Link) bool { return l.Workspace != workspace })
		found = convert(links, func(l link.Link) int64 { return l.ID })
		var events []outbox.Event
		var freed []link.Address
		for i := range links {
			freed = append(freed, links[i].Addresses()...)
			if err := check(&links[i]); err != nil {
				return err
			}
			if err := unindex(tx, &links[i]); err != nil {
				return err
			}
			// A link in the bin was announced as deleted when it went there.
			if links[i].Shelf() != link.Bin {
				events = append(events, outbox.LinkEvent(nil, &links[i], link.Entry{At: now, Action: outbox.Purged}))
			}
		}
		if err := publish(tx, events...); err != nil {
			return err
		}
		for _, statement := range []string{
			"DELETE FROM conversions WHERE link_id IN ?", "DELETE FROM customers WHERE link_id IN ?", "DELETE FROM notes WHERE link_id IN ?",
			"DELETE FROM link_moves WHERE link_id IN ?",
			"DELETE FROM link_aliases WHERE link_id IN ?", "DELETE FROM link_images WHERE link_id IN ?",
			"DELETE FROM link_alerts WHERE link_id IN ?", "DELETE FROM link_checks WHERE link_id IN ?",
			"DELETE FROM link_history WHERE link_id IN ?", "DELETE FROM link_unlocks WHERE link_id IN ?", "DELETE FROM links WHERE id IN ?",
		} {
			if err := tx.Exec(statement, found).Error; err != nil {
				return err
			}
		}
		if err := insertAll(tx, convert(found, func(id int64) purgedRow { return purgedRow{id, millis(now)} })); err != nil {
			return err
		}
		return announce(tx, now, freed...)
	})
	return found, err
}

// PurgedSince returns the links that were purged at or after a time. The zero time gives all of them.
func (s *Store) PurgedSince(ctx context.Context, since time.Time) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Model(&purgedRow{}).Where("purged_at >= ?", millis(since)).Pluck("link_id", &ids).Error
	return ids, err
}

// PurgedAmong returns those of the links that were purged.
func (s *Store) PurgedAmong(ctx context.Context, ids []int64) ([]int64, error) {
	var purged []int64
	for chunk := range slices.Chunk(ids, valuesPerQuery) {
		var found []int64
		if err := s.read(ctx).Model(&purgedRow{}).Where("link_id IN ?", chunk).Pluck("link_id", &found).Error; err != nil {
			return nil, err
		}
		purged = append(purged, found...)
	}
	return purged, nil
}
