//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// bytesToUpdate is what a transaction holds for each row of a vector in which it changes a verdict, however few they are.
	bytesToUpdate = 120
	// shareToUpdate is the part of DuckDB's memory that this may take. More would push out the rows that are read next.
	shareToUpdate = 8
)

// ReviseClicks changes the clicks a stretch of time at once, and lets other writers in between.
func (e *engine) ReviseClicks(ctx context.Context, clicks []*clickstore.Click) error {
	cuts, err := e.cutsAmong(ctx, clicks)
	if err != nil {
		return err
	}
	portions := make([][]*clickstore.Click, len(cuts)+1)
	for _, c := range clicks {
		at, _ := slices.BinarySearch(cuts, c.Time.UnixMilli())
		portions[at] = append(portions[at], c)
	}
	for _, portion := range portions {
		if len(portion) == 0 {
			continue
		}
		if err := e.revise(ctx, portion); err != nil {
			return err
		}
	}
	return nil
}

// cutsAmong returns the times, in order, that divide the stored rows around some clicks into as many as may be updated at once.
func (e *engine) cutsAmong(ctx context.Context, clicks []*clickstore.Click) (cuts []int64, err error) {
	rows := max(1, int(e.memory/shareToUpdate/bytesToUpdate))
	if len(clicks)*duck.GetDataChunkCapacity() <= rows {
		return nil, nil
	}
	query := fmt.Sprintf("SELECT max(time) AS cut FROM clicks WHERE %s GROUP BY rowid // %d ORDER BY cut", clickstore.Around(clicks), rows)
	err = unqueued{e}.Query(ctx, query, nil, func(row clickstore.Row) error {
		var cut int64
		err := row.Scan(&cut)
		cuts = append(cuts, cut)
		return err
	})
	return cuts, err
}

func (e *engine) revise(ctx context.Context, clicks []*clickstore.Click) error {
	if err := take(ctx, e.writing); err != nil {
		return err
	}
	defer func() { <-e.writing }()
	codes, added, err := e.encodeVerdicts(ctx, clicks)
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

type verdict struct{ bot, reason string }

// encodeVerdicts returns the codes of all attributes for each of the few verdicts among some clicks. It leaves their
// other texts alone, which a click that has been erased must not bring back.
func (e *engine) encodeVerdicts(ctx context.Context, clicks []*clickstore.Click) (map[verdict][]uint32, []text, error) {
	codesOf := map[verdict][]uint32{}
	for _, c := range clicks {
		codesOf[verdict{c.Bot, c.BotReason}] = nil
	}
	var bare []*clickstore.Click
	for v := range codesOf {
		bare = append(bare, &clickstore.Click{Bot: v.bot, BotReason: v.reason})
	}
	codes, added, err := e.texts.encode(ctx, unqueued{e}, bare)
	if err != nil {
		return nil, nil, err
	}
	for i, c := range bare {
		codesOf[verdict{c.Bot, c.BotReason}] = codes[i*len(clickstore.Attributes):]
	}
	return codesOf, added, nil
}

func updateVerdicts(ctx context.Context, conn *sql.Conn, clicks []*clickstore.Click, codesOf map[verdict][]uint32, at int64) error {
	_, err := conn.ExecContext(ctx, `CREATE TEMPORARY TABLE revised AS
		SELECT workspace AS of_workspace, link AS of_link, time AS of_time, id AS of_id,
			bot AS new_bot, bot_reason AS new_reason, signs AS new_signs, revision AS new_revision
		FROM clicks LIMIT 0`)
	if err != nil {
		return err
	}
	bot, reason := attributeIndex("bot"), attributeIndex("bot_reason")
	err = appendRows(conn, "revised", clicks, func(row []driver.Value, c *clickstore.Click) []driver.Value {
		codes := codesOf[verdict{c.Bot, c.BotReason}]
		return append(row, c.Workspace, c.Link, c.Time.UnixMilli(), c.ID, codes[bot], codes[reason], uint32(c.Signs), revisionOf(c))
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
