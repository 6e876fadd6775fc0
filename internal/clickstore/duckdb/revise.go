//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func (e *engine) ReviseClicks(ctx context.Context, clicks []*clickstore.Click) error {
	if err := take(ctx, e.writing); err != nil {
		return err
	}
	defer func() { <-e.writing }()
	codes, added, err := e.texts.encode(ctx, unqueued{e}, clicks)
	if err == nil {
		err = e.transact(ctx, clickstore.ClickDays(clicks), 0, func(conn *sql.Conn, at int64) error {
			if err := appendTexts(conn, added); err != nil {
				return err
			}
			return updateVerdicts(ctx, conn, clicks, codes, at)
		})
	}
	if err != nil {
		e.texts.forget()
	}
	return err
}

func updateVerdicts(ctx context.Context, conn *sql.Conn, clicks []*clickstore.Click, codes []uint32, at int64) error {
	_, err := conn.ExecContext(ctx, `CREATE TEMPORARY TABLE revised AS
		SELECT workspace AS of_workspace, link AS of_link, time AS of_time, id AS of_id,
			bot AS new_bot, bot_reason AS new_reason, signs AS new_signs, revision AS new_revision
		FROM clicks LIMIT 0`)
	if err != nil {
		return err
	}
	bot, reason := attributeIndex("bot"), attributeIndex("bot_reason")
	err = appendRows(conn, "revised", clicks, func(row []driver.Value, c *clickstore.Click) []driver.Value {
		row = append(row, c.Workspace, c.Link, c.Time.UnixMilli(), c.ID, codes[bot], codes[reason], uint32(c.Signs), revisionOf(c))
		codes = codes[len(clickstore.Attributes):]
		return row
	})
	if err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, `UPDATE clicks SET bot = new_bot, bot_reason = new_reason, signs = new_signs, revision = new_revision,
			revised_at = `+strconv.FormatInt(at, 10)+`
		FROM revised
		WHERE workspace = of_workspace AND link = of_link AND time = of_time AND id = of_id AND `+clickstore.Around(clicks)+`;
		DROP TABLE revised`)
	return err
}

// revisionOf gives null for the empty revision that nearly every click has, since that is cheaper to append than a text.
func revisionOf(c *clickstore.Click) driver.Value {
	if c.Revision == "" {
		return nil
	}
	return c.Revision
}
