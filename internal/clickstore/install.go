package clickstore

import (
	"context"
	"fmt"
)

// Identity says whose clicks a store holds.
type Identity struct {
	// Install is empty in a new store, and in one from before installs had an identity.
	Install string
	// LastLink is the greatest id of a link that has a click, or 0.
	LastLink int64
}

// Identity returns whose clicks the store holds.
func (s *Store) Identity(ctx context.Context) (identity Identity, err error) {
	err = s.engine.Query(ctx, "SELECT id FROM install ORDER BY turn DESC LIMIT 1", nil, func(row Row) error { return row.Scan(&identity.Install) })
	if err == nil {
		err = s.engine.Query(ctx, "SELECT coalesce(max(link), 0) FROM clicks", nil, func(row Row) error { return row.Scan(&identity.LastLink) })
	}
	return identity, err
}

// SetInstall makes the store an install's own.
func (s *Store) SetInstall(ctx context.Context, install string) error {
	return s.engine.Exec(ctx, fmt.Sprintf("INSERT INTO install (id, turn) SELECT %s, coalesce(max(turn), 0) + 1 FROM install", s.statement().text(install)))
}
