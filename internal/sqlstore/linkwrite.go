package sqlstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// LeaseCodes reserves n numbers of the code sequence and returns the last.
func (s *Store) LeaseCodes(ctx context.Context, n int64) (last int64, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		last, err = advance(tx, "codes", n)
		return err
	})
	return last, err
}

// InsertLinks stores all of the links or none, and sets their ids. The links in release lose their request hash first.
func (s *Store) InsertLinks(ctx context.Context, links []*link.Link, release []int64, entry link.Entry) error {
	return taken(s.transact(ctx, func(tx *gorm.DB) error {
		// Links are locked before the counter, as in an edit, so that the two cannot deadlock.
		if len(release) > 0 {
			if err := tx.Exec("UPDATE links SET request_hash = NULL WHERE id IN ?", release).Error; err != nil {
				return err
			}
		}
		// Ids come from a counter, so that none is used again after a purge or a restore.
		last, err := advance(tx, "links", int64(len(links)))
		if err != nil {
			return err
		}
		if err := holdFolders(tx, links...); err != nil {
			return err
		}
		rows, history := make([]linkRow, len(links)), make([]historyRow, len(links))
		var index linkIndex
		for i, l := range links {
			l.ID = last - int64(len(links)-1-i)
			if rows[i], err = newLinkRow(l); err != nil {
				return err
			}
			if history[i], err = newHistoryRow(l.ID, entry); err != nil {
				return err
			}
			index.add(l, rows[i].SearchText)
		}
		if err := insertAll(tx, rows); err != nil {
			return err
		}
		if err := claimAddresses(tx, links...); err != nil {
			return err
		}
		if err := insertAll(tx, history); err != nil {
			return err
		}
		if err := addLinkImages(tx, entry.Action, links...); err != nil {
			return err
		}
		if err := index.insert(tx); err != nil {
			return err
		}
		return publish(tx, convert(links, func(l *link.Link) outbox.Event { return outbox.LinkEvent(nil, l, entry) })...)
	}))
}

// UpdateLinks locks links, passes each to change, and saves those for which it returns an entry with an action: all of
// them, or none.
func (s *Store) UpdateLinks(ctx context.Context, ids []int64, change func(*link.Link) (link.Entry, error)) (links []link.Link, err error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	err = s.transact(ctx, func(tx *gorm.DB) error {
		if links, err = lockLinks(tx, ids); err != nil {
			return err
		}
		if len(links) < len(ids) {
			return fault.Missing("link")
		}
		stale := map[link.Address]bool{}
		var now time.Time
		var events []outbox.Event
		for i := range links {
			before, l := links[i], &links[i]
			entry, err := change(l)
			if err != nil {
				return err
			}
			if entry.Action == "" {
				continue
			}
			if err := saveLink(tx, &before, l, entry); err != nil {
				return err
			}
			for _, a := range append(before.Addresses(), l.Addresses()...) {
				stale[a] = true
			}
			now = entry.At
			events = append(events, outbox.LinkEvent(&before, l, entry))
		}
		if err := publish(tx, events...); err != nil {
			return err
		}
		return announce(tx, now, slices.Collect(maps.Keys(stale))...)
	})
	return links, taken(err)
}

// lockLinks takes its locks in the order of the ids, as every writer of several links does, so that none deadlock.
func lockLinks(tx *gorm.DB, ids []int64) ([]link.Link, error) {
	return findLinks(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Where("id IN ?", ids).Order("id"))
}

func saveLink(tx *gorm.DB, before, after *link.Link, entry link.Entry) error {
	row, err := newLinkRow(after)
	if err != nil {
		return err
	}
	history, err := newHistoryRow(after.ID, entry)
	if err != nil {
		return err
	}
	moved := !slices.Equal(before.Addresses(), after.Addresses())
	if moved {
		if err := releaseAliases(tx, after.ID); err != nil {
			return err
		}
	}
	if after.Folder != before.Folder {
		if err := holdFolders(tx, after); err != nil {
			return err
		}
	}
	if after.Address() != before.Address() {
		if err := noteMove(tx, after.ID); err != nil {
			return err
		}
	}
	if err := updateLinkImage(tx, before, after); err != nil {
		return err
	}
	if err := updateIndex(tx, before, after, row.SearchText); err != nil {
		return err
	}
	// Without Select, gorm would leave out the fields that became zero.
	if err := tx.Select("*").Omit("id").Updates(&row).Error; err != nil {
		return err
	}
	if moved {
		if err := claimAddresses(tx, after); err != nil {
			return err
		}
	}
	return tx.Create(&history).Error
}

// updateIndex must come before the link's row is saved, since it reads the old words from there.
func updateIndex(tx *gorm.DB, before, after *link.Link, searchText string) error {
	stored, err := storedSearchText(tx, before.ID)
	if err != nil || (stored == searchText && slices.Equal(before.Tags, after.Tags)) {
		return err
	}
	if err := unindex(tx, before); err != nil {
		return err
	}
	var index linkIndex
	index.add(after, searchText)
	return index.insert(tx)
}

// SetClicks stores the recounted people of links: those who clicked here, and those from imported logs. An imported log
// is part of the opening balance, so only the greater of the two is added.
func (s *Store) SetClicks(ctx context.Context, counts map[int64]link.Tally) error {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(counts)), rowsPerStatement) {
		err := s.transact(ctx, func(tx *gorm.DB) error {
			update, err := tx.Statement.ConnPool.PrepareContext(ctx,
				"UPDATE links SET clicks = ? + CASE WHEN opening_clicks > ? THEN opening_clicks ELSE ? END WHERE id = ?")
			if err != nil {
				return err
			}
			defer update.Close()
			for _, id := range ids {
				if _, err := update.ExecContext(ctx, counts[id].Live, counts[id].Imported, counts[id].Imported, id); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func insertAll[Row any](tx *gorm.DB, rows []Row) error {
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		if err := tx.Create(&chunk).Error; err != nil {
			return err
		}
	}
	return nil
}

func taken(err error) error {
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return link.ErrTaken
	}
	return err
}
