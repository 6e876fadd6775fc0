package sqlstore

import (
	"context"
	"strings"
)

// InstallID returns the identity that ties the click store, the spools and the topic to these links. A backup keeps it.
func (s *Store) InstallID(ctx context.Context) (string, error) { return s.Secret(ctx, "install") }

// restoredAt is the setting that holds when the last restore ended.
const restoredAt = "restored_at"

// replacedInstalls is the setting that lists the identities which these stores had before a restore.
const replacedInstalls = "replaced_installs"

// ReplacedInstalls returns the identities that a restore has replaced here. Only an install that never had a link is
// restored into, so what carries one of them holds no clicks, and may be taken over.
func (s *Store) ReplacedInstalls(ctx context.Context) ([]string, error) {
	ids, err := s.setting(ctx, replacedInstalls)
	return strings.Fields(ids), err
}

// LastLinkID returns the greatest id that a link has had, or 0.
func (s *Store) LastLinkID(ctx context.Context) (id int64, err error) {
	err = s.read(ctx).Raw("SELECT value FROM counters WHERE name = 'links'").Scan(&id).Error
	return id, err
}

// ReserveLinkIDs keeps new links from getting any id up to last.
func (s *Store) ReserveLinkIDs(ctx context.Context, last int64) error {
	return s.write(ctx).Exec("UPDATE counters SET value = ? WHERE name = 'links' AND value < ?", last, last).Error
}

const hasClickStore = "has_click_store"

// NoteClickStore records that a click store carries this install's identity.
func (s *Store) NoteClickStore(ctx context.Context) error {
	if noted, err := s.setting(ctx, hasClickStore); err != nil || noted != "" {
		return err
	}
	return s.setSetting(ctx, hasClickStore, "true")
}

// ExpectsClickStore reports whether a click store may already hold clicks of these links, so that an empty one would
// mean a loss. An install from before stores had an identity is known by its links' totals.
func (s *Store) ExpectsClickStore(ctx context.Context) (bool, error) {
	last, err := s.LastLinkID(ctx)
	if err != nil || last == 0 {
		return false, err
	}
	if noted, err := s.setting(ctx, hasClickStore); err != nil || noted != "" {
		return true, err
	}
	var clicked []int64
	err = s.read(ctx).Raw("SELECT id FROM links WHERE clicks > opening_clicks LIMIT 1").Scan(&clicked).Error
	return len(clicked) > 0, err
}

// KeepTotals makes each link's total its opening balance, so that it outlives the clicks that it was counted from.
func (s *Store) KeepTotals(ctx context.Context) error {
	return s.write(ctx).Exec("UPDATE links SET opening_clicks = clicks WHERE clicks > opening_clicks").Error
}
