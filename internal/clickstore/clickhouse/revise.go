package clickhouse

import (
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// ReviseClicks copies each click's row with its new verdict. An insert's version is negative, and a copy's counts up
// from 1, so the last copy beats every replay whatever the clocks say.
func (e *engine) ReviseClicks(ctx context.Context, clicks []*clickstore.Click) error {
	revised, err := ext.NewTable("revised",
		ext.Column("of_workspace", "Int64"), ext.Column("of_link", "Int64"), ext.Column("of_time", "Int64"), ext.Column("of_id", "UInt64"),
		ext.Column("new_bot", "String"), ext.Column("new_reason", "String"), ext.Column("new_signs", "UInt32"), ext.Column("new_revision", "String"))
	if err != nil {
		return err
	}
	for _, c := range clicks {
		if err := revised.Append(c.Workspace, c.Link, c.Time.UnixMilli(), c.ID, c.Bot, c.BotReason, uint32(c.Signs), c.Revision); err != nil {
			return err
		}
	}
	sql := `INSERT INTO clicks
		SELECT stored.* REPLACE (
			new_bot AS bot, new_reason AS bot_reason, new_signs AS signs, new_revision AS revision, greatest(version, 0) + 1 AS version,
			toUnixTimestamp64Milli(now64(3)) AS revised_at)
		FROM (
			SELECT * FROM clicks
			WHERE ` + clickstore.Around(clicks) + ` AND id IN (SELECT of_id FROM revised)
			` + clickstore.Latest + `
		) AS stored
		JOIN revised ON workspace = of_workspace AND link = of_link AND time = of_time AND id = of_id`
	ctx, cancel := context.WithTimeout(ctx, insertLimit)
	defer cancel()
	return e.stamped(ctx, clickstore.ClickDays(clicks), 0, func() error { return e.conn.Exec(ch.Context(ctx, ch.WithExternalTable(revised)), sql) })
}
