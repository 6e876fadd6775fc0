package clickhouse

import (
	"context"
	"fmt"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// engine relies on the driver to send each context's deadline as max_execution_time.
type engine struct {
	conn ch.Conn
}

func (e *engine) Query(ctx context.Context, sql string, tables []clickstore.Table, each func(clickstore.Row) error) error {
	externals := make([]*ext.Table, len(tables))
	for i, table := range tables {
		var err error
		if externals[i], err = external(table); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := e.conn.Query(ch.Context(ctx, ch.WithExternalTable(externals...)), sql)
	if err != nil {
		return explain(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			// Closing would otherwise read the rest of the result.
			cancel()
			return err
		}
	}
	return explain(ctx, rows.Err())
}

func external(table clickstore.Table) (*ext.Table, error) {
	columns, values := []func(*ext.Table) error{ext.Column("item", "UInt64")}, [][]uint64{table.Items}
	if table.Labels != nil {
		columns, values = append(columns, ext.Column("label", "UInt64")), append(values, table.Labels)
	}
	external, err := ext.NewTable(table.Name, columns...)
	for i := 0; err == nil && i < len(values); i++ {
		_, err = external.Block().Columns[i].Append(values[i])
	}
	return external, err
}

// explain gives an error the same form as DuckDB's, and tells a server that is away from one that refuses.
func explain(ctx context.Context, err error) error {
	// The driver gives its socket the context's deadline, and the socket's timer can fire first.
	if deadline, ok := ctx.Deadline(); ok && err != nil && !time.Now().Before(deadline) {
		<-ctx.Done()
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case code(err) == codeTimeout:
		return fmt.Errorf("%w: %w", context.DeadlineExceeded, err)
	case code(err) == codeOutOfMemory:
		return fmt.Errorf("%w (%w)", fault.New(fault.Unavailable, "out_of_memory", "This needs more memory than ClickHouse has free. Try again, or ask for a shorter range."), err)
	case shardIsAway(err):
		return fmt.Errorf("%w (%w)", fault.New(fault.Unavailable, "click_store_unavailable", "One of ClickHouse's servers does not answer. Try again shortly."), err)
	case code(err) == 0:
		return fmt.Errorf("%w (%w)", fault.New(fault.Unavailable, "click_store_unavailable", "ClickHouse does not answer. Try again shortly."), err)
	}
	return err
}

func (e *engine) Exec(ctx context.Context, sql string) error {
	return explain(ctx, e.conn.Exec(ctx, sql))
}

func (e *engine) Bytes(ctx context.Context) (bytes int64, err error) {
	err = e.conn.QueryRow(ctx, "SELECT toInt64(coalesce(sum(total_bytes), 0)) FROM system.tables WHERE database = currentDatabase()").Scan(&bytes)
	return bytes, explain(ctx, err)
}

func (e *engine) Close() error { return e.conn.Close() }
