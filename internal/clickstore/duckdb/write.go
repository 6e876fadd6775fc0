//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func (e *engine) InsertClicks(ctx context.Context, clicks []*clickstore.Click) error {
	if err := take(ctx, e.writing); err != nil {
		return err
	}
	defer func() { <-e.writing }()
	clicks, err := e.unstored(ctx, clicks)
	if err != nil || len(clicks) == 0 {
		return err
	}
	e.latest.add(clicks)
	// A failure does not prove that nothing was stored.
	defer e.journal.note(clicks)
	codes, added, err := e.texts.encode(ctx, unqueued{e}, clicks)
	if err == nil {
		err = e.transact(ctx, clickstore.ClickDays(clicks), 0, func(conn *sql.Conn, at int64) error {
			if err := appendTexts(conn, added); err != nil {
				return err
			}
			return appendClicks(ctx, conn, clicks, codes, at)
		})
	}
	if err != nil {
		e.texts.forget()
	}
	return err
}

// unqueued runs a writer's queries at once, so that reports never hold up the collector.
type unqueued struct{ *engine }

func (u unqueued) Query(ctx context.Context, query string, tables []clickstore.Table, each func(clickstore.Row) error) error {
	return u.query(ctx, query, tables, func() {}, each)
}

func (e *engine) InsertConversions(ctx context.Context, conversions []*clickstore.Conversion) error {
	if err := take(ctx, e.writing); err != nil {
		return err
	}
	defer func() { <-e.writing }()
	return e.transact(ctx, clickstore.ConversionDays(conversions), 1, func(conn *sql.Conn, at int64) error {
		_, err := conn.ExecContext(ctx, "CREATE TEMPORARY TABLE arriving AS FROM conversions LIMIT 0")
		if err == nil {
			err = appendRows(conn, "arriving", conversions, func(row []driver.Value, c *clickstore.Conversion) []driver.Value {
				return append(row, c.Workspace, c.ID, clickstore.DayNumber(c.ClickTime), c.Link, c.ClickTime.UnixMilli(), c.ClickID,
					c.Time.UnixMilli(), c.Name, c.ExternalID, c.Amount, c.Currency, at)
			})
		}
		if err == nil {
			_, err = conn.ExecContext(ctx, "INSERT INTO conversions BY NAME FROM arriving ANTI JOIN conversions USING (workspace, id); DROP TABLE arriving")
		}
		return err
	})
}

func (e *engine) Delete(ctx context.Context, tables []string, where string, days []clickstore.Day) error {
	if err := take(ctx, e.writing); err != nil {
		return err
	}
	defer func() { <-e.writing }()
	return e.transact(ctx, days, 0, func(conn *sql.Conn, _ int64) error {
		for _, table := range tables {
			if _, err := conn.ExecContext(ctx, "DELETE FROM "+table+" WHERE "+where); err != nil {
				return err
			}
		}
		if slices.Contains(tables, "clicks") {
			return e.texts.prune(ctx, conn)
		}
		return nil
	})
}

// transact makes a change and stamps its days in one transaction, so no write is ever seen unfinished. The change
// is given its time on the clock of changes.
func (e *engine) transact(ctx context.Context, days []clickstore.Day, conversions int, change func(conn *sql.Conn, at int64) error) error {
	e.working.RLock()
	defer e.working.RUnlock()
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// An interrupted BEGIN or COMMIT would leave it unknown whether the connection is in a transaction.
	steady := context.WithoutCancel(ctx)
	if _, err := conn.ExecContext(steady, "BEGIN"); err != nil {
		return err
	}
	at, err := e.nextChange(ctx, conn)
	if err == nil {
		err = change(conn, at)
	}
	if err == nil && len(days) > 0 {
		_, err = conn.ExecContext(ctx, stamp(days, conversions, at))
	}
	if err != nil {
		_, undone := conn.ExecContext(steady, "ROLLBACK")
		return errors.Join(explain(ctx, err), undone)
	}
	_, err = conn.ExecContext(steady, "COMMIT")
	return err
}

func stamp(days []clickstore.Day, conversions int, at int64) string {
	values := make([]string, len(days))
	for i, day := range days {
		values[i] = fmt.Sprintf("(%d, %d)", day.Workspace, day.Number)
	}
	return fmt.Sprintf(`MERGE INTO writes USING (VALUES %[1]s) AS written (workspace, day) USING (workspace, day)
		WHEN MATCHED THEN UPDATE SET begun = begun + 1, finished = finished + 1, conversions = conversions + %[2]d,
			conversion_stamp = conversion_stamp + 2 * %[2]d, written_at = %[3]s, changed_at = %[4]d
		WHEN NOT MATCHED THEN INSERT (workspace, day, begun, finished, conversions, conversion_stamp, written_at, changed_at)
			VALUES (written.workspace, written.day, 1, 1, %[2]d, 2 * %[2]d, %[3]s, %[4]d)`, strings.Join(values, ", "), conversions, now, at)
}

// appendRows fills all of a table's columns, in their order.
func appendRows[T any](conn *sql.Conn, table string, rows []T, values func([]driver.Value, T) []driver.Value) error {
	if len(rows) == 0 {
		return nil
	}
	return conn.Raw(func(raw any) error {
		appender, err := duck.NewAppenderFromConn(raw.(driver.Conn), "", table)
		if err != nil {
			return err
		}
		var row []driver.Value
		for _, source := range rows {
			row = values(row[:0], source)
			if err = appender.AppendRow(row...); err != nil {
				break
			}
		}
		return errors.Join(err, appender.Close())
	})
}
