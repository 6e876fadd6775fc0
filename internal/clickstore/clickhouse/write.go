package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// insertLimit is well below the time after which an unfinished write is taken to have died.
const insertLimit = time.Minute

func (e *engine) InsertClicks(ctx context.Context, clicks []*clickstore.Click) error {
	columns := []column[*clickstore.Click]{
		numbers("workspace", func(c *clickstore.Click) int64 { return c.Workspace }),
		numbers("day", func(c *clickstore.Click) int64 { return clickstore.DayNumber(c.Time) }),
		numbers("link", func(c *clickstore.Click) int64 { return c.Link }),
		numbers("time", func(c *clickstore.Click) int64 { return c.Time.UnixMilli() }),
		numbers("id", func(c *clickstore.Click) uint64 { return c.ID }),
		numbers("domain", func(c *clickstore.Click) int64 { return c.Domain }),
		numbers("visitor", func(c *clickstore.Click) uint64 { return c.Visitor }),
		numbers("imported", func(c *clickstore.Click) bool { return c.Imported }),
		numbers("signs", func(c *clickstore.Click) uint32 { return uint32(c.Signs) }),
		texts("revision", func(c *clickstore.Click) *string { return &c.Revision }),
	}
	for _, a := range clickstore.Attributes {
		columns = append(columns, texts(string(a.Name), a.Of))
	}
	ctx, cancel := context.WithTimeout(ctx, insertLimit)
	defer cancel()
	return e.stamped(ctx, clickstore.ClickDays(clicks), 0, func() error { return insert(ctx, e.conn, "clicks", columns, clicks) })
}

func (e *engine) InsertConversions(ctx context.Context, conversions []*clickstore.Conversion) error {
	columns := []column[*clickstore.Conversion]{
		numbers("workspace", func(c *clickstore.Conversion) int64 { return c.Workspace }),
		numbers("id", func(c *clickstore.Conversion) uint64 { return c.ID }),
		numbers("day", func(c *clickstore.Conversion) int64 { return clickstore.DayNumber(c.ClickTime) }),
		numbers("link", func(c *clickstore.Conversion) int64 { return c.Link }),
		numbers("time", func(c *clickstore.Conversion) int64 { return c.ClickTime.UnixMilli() }),
		numbers("click", func(c *clickstore.Conversion) uint64 { return c.ClickID }),
		numbers("converted_at", func(c *clickstore.Conversion) int64 { return c.Time.UnixMilli() }),
		numbers("amount", func(c *clickstore.Conversion) int64 { return c.Amount }),
		texts("name", func(c *clickstore.Conversion) *string { return &c.Name }),
		texts("external_id", func(c *clickstore.Conversion) *string { return &c.ExternalID }),
		texts("currency", func(c *clickstore.Conversion) *string { return &c.Currency }),
	}
	ctx, cancel := context.WithTimeout(ctx, insertLimit)
	defer cancel()
	return e.stamped(ctx, clickstore.ConversionDays(conversions), 1, func() error { return insert(ctx, e.conn, "conversions", columns, conversions) })
}

// Delete rewrites the parts that hold the rows. A lightweight DELETE would only hide them.
func (e *engine) Delete(ctx context.Context, tables []string, where string, days []clickstore.Day) error {
	return e.stamped(ctx, days, 0, func() error {
		for _, table := range tables {
			if err := e.conn.Exec(ctx, "ALTER TABLE "+table+" DELETE WHERE "+where); err != nil {
				return err
			}
		}
		return nil
	})
}

// stamped stands in for a transaction, by raising the days' stamps before and after a change. The first rise takes their
// rollups out of use, and they are not rebuilt before the second. A change that fails may still land, so it stays
// unfinished, and its days are rebuilt once it is too old for that.
func (e *engine) stamped(ctx context.Context, days []clickstore.Day, conversions int, change func() error) error {
	began := time.Now().UnixMilli()
	stamp := func(begun, finished int) error {
		if len(days) == 0 {
			return nil
		}
		values := make([]string, len(days))
		for i, day := range days {
			openWrites := fmt.Sprintf("([%d], [%d])", began, begun-finished)
			values[i] = fmt.Sprintf("(%d, %d, %d, %d, %d, %d, %s)", day.Workspace, day.Number, begun, finished, begun*conversions, conversions, openWrites)
		}
		return e.conn.Exec(ctx, "INSERT INTO writes (workspace, day, begun, finished, conversions, conversion_stamp, open_writes) VALUES "+strings.Join(values, ", "))
	}
	err := stamp(1, 0)
	if err == nil {
		err = change()
	}
	if err == nil {
		err = stamp(0, 1)
	}
	return explain(ctx, err)
}
