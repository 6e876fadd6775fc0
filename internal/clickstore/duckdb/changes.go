//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// changeClock needs no slack: writes take turns, each has a later time than the last, and its rows show with its stamp.
func changeClock() clickstore.ChangeClock {
	const next = "coalesce(max(changed_at), 0) + 1"
	return clickstore.ChangeClock{Position: next, Latest: next, Stored: "stored_at >= %d", Written: "changed_at >= %d"}
}

// nextChange returns the time of a write. It follows the machine's clock, but never goes back, also after a restart.
func (e *engine) nextChange(ctx context.Context, conn *sql.Conn) (int64, error) {
	if e.lastChange == 0 {
		if err := conn.QueryRowContext(ctx, "SELECT coalesce(max(changed_at), 0) FROM writes").Scan(&e.lastChange); err != nil {
			return 0, err
		}
	}
	e.lastChange = max(e.lastChange+1, time.Now().UnixMilli())
	return e.lastChange, nil
}
