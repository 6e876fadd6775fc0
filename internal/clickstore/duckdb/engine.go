//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// concurrentQueries bounds the cores that reports take together, and leaves room for a quick one beside a slow one.
const concurrentQueries = 2

// ampleMemory is the limit from which speed matters more than holding to it closely.
const ampleMemory = 1 << 30

type engine struct {
	// lastChange is the time of the latest write on the clock of changes, or 0 before the first. The writer owns it.
	lastChange int64

	path string
	db   *sql.DB
	// queries holds a token for each running query.
	queries chan struct{}
	// writing holds a token while clicks or conversions change. It guards latest and texts.
	writing chan struct{}
	latest  latest
	texts   dictionary
	journal journal
	// working is read-locked by every statement, so that forget can tell when none is running.
	working sync.RWMutex
	memory  uint64
}

// Open opens the click store in a file, creating and migrating it as needed. The store opens the file again whenever
// DuckDB has given up on it.
func Open(ctx context.Context, path string, options Options) (*clickstore.Store, error) {
	if options.Memory < ampleMemory {
		releaseMemoryAtOnce()
	}
	r := &reopener{open: func(ctx context.Context) (*engine, error) { return openChecked(ctx, path, options) }}
	if r.current, r.failure = r.open(ctx); r.failure != nil {
		if options.OnFailure == nil || ctx.Err() != nil {
			return nil, r.failure
		}
		options.OnFailure(r.failure)
	}
	return newStore(r, r.forget, options), nil
}

func openChecked(ctx context.Context, path string, options Options) (*engine, error) {
	if _, err := os.Stat(path); options.Missing != nil && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s: %w", path, options.Missing)
	}
	e, err := open(ctx, path, options)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w%s", path, err, advice(path, err))
	}
	if options.Check != nil {
		if err := options.Check(ctx, newStore(e, e.forget, options)); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", path, err), e.Close())
		}
	}
	return e, nil
}

// advice says what to do about a file that DuckDB cannot open.
func advice(path string, err error) string {
	_, fromDuckDB := errors.AsType[*duck.Error](err)
	switch {
	case fault.DiskFull(err):
		return ". Free some space on its disk"
	case !fromDuckDB:
		return ""
	}
	return fmt.Sprintf(". If the file is damaged, restore a backup. If only %[1]s.wal is, move that away, which loses the latest clicks. "+
		"To go on without any of the clicks, move both away and start once with --adopt clicks", path)
}

func newStore(e clickstore.Engine, forget func(context.Context) error, options Options) *clickstore.Store {
	dialect := clickstore.Dialect{
		Coded:   true,
		Changes: changeClock(),
		Now:     now,
		Divide:  "(%s // %d)",
		BitAnd:  "(%s & %d)",
		Unhex:   "decode(unhex(%s))",
		Matches: "regexp_matches(%s, %s)",
		Join:    "string_agg(%s, ' ')",
		// The driver holds a whole result in memory.
		Page:   10_000,
		Forget: forget,
	}
	if options.Memory < ampleMemory {
		dialect.DimensionsAtOnce = 3
	}
	return clickstore.New(e, dialect)
}

const now = "epoch_ms(get_current_timestamp())"

func open(ctx context.Context, path string, options Options) (*engine, error) {
	// The driver reads its address as a URL but does not unescape the path, so the file is attached instead.
	settings := fmt.Sprintf("?memory_limit=%dB&threads=%d&temp_directory=%s&autoinstall_known_extensions=false&autoload_known_extensions=false",
		options.Memory, options.Threads, url.QueryEscape(path+".tmp"))
	attach := fmt.Sprintf("ATTACH IF NOT EXISTS '%s' AS store (TYPE duckdb, STORAGE_VERSION 'v1.5.0'); USE store", strings.ReplaceAll(path, "'", "''"))
	connector, err := duck.NewConnector(settings, func(conn driver.ExecerContext) error {
		_, err := conn.ExecContext(context.Background(), attach, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	e := &engine{path: path, memory: options.Memory, db: sql.OpenDB(connector), queries: make(chan struct{}, concurrentQueries), writing: make(chan struct{}, 1)}
	e.db.SetMaxIdleConns(concurrentQueries + 2)
	e.texts.limit = int(min(options.Memory/32, mostCachedBytes))
	e.journal.start()
	err = migrate(ctx, e.db)
	if err == nil {
		err = registerFunctions(ctx, e.db)
	}
	if err == nil {
		err = e.db.QueryRowContext(ctx, "SELECT coalesce(max(time), 0) + 1 FROM clicks").Scan(&e.latest.since)
	}
	if err == nil {
		err = e.texts.load(ctx, e)
	}
	if err != nil {
		return nil, errors.Join(err, e.db.Close())
	}
	return e, nil
}

// registerFunctions makes the functions that are written in Go known to every connection.
func registerFunctions(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	return errors.Join(registerBatch(conn), duck.RegisterScalarUDF(conn, "tally", &tallyFunction{}), conn.Close())
}

// take waits for a token. The caller gives it back by receiving from the channel.
func take(ctx context.Context, tokens chan<- struct{}) error {
	select {
	case tokens <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *engine) Query(ctx context.Context, query string, tables []clickstore.Table, each func(clickstore.Row) error) error {
	if err := take(ctx, e.queries); err != nil {
		return err
	}
	// The result is complete before its first row is read, so a slow reader holds no token.
	return e.query(ctx, query, tables, func() { <-e.queries }, each)
}

func (e *engine) query(ctx context.Context, query string, tables []clickstore.Table, computed func(), each func(clickstore.Row) error) error {
	with, args := withTables(tables)
	e.working.RLock()
	rows, err := e.db.QueryContext(ctx, with+query, args...)
	e.working.RUnlock()
	computed()
	if err != nil {
		return explain(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// withTables sends each column as one text, because the driver binds a list with several C calls for each item.
func withTables(tables []clickstore.Table) (with string, args []any) {
	column := func(numbers []uint64, name string) string {
		var list []byte
		for _, n := range numbers {
			list = append(strconv.AppendUint(list, n, 10), ',')
		}
		args = append(args, string(list[:len(list)-1]))
		return "CAST(unnest(string_split(?, ',')) AS UBIGINT) AS " + name
	}
	separator := "WITH "
	for _, table := range tables {
		columns := column(table.Items, "item")
		if table.Labels != nil {
			columns += ", " + column(table.Labels, "label")
		}
		// The condition drops nothing. DuckDB gives a scan a Bloom filter of a joined table only if that has one, and
		// finding a few thousand visitors among millions of rows is then about twice as fast.
		with += fmt.Sprintf("%s%s AS (FROM (SELECT %s) WHERE item IS NOT NULL) ", separator, table.Name, columns)
		separator = ", "
	}
	return with, args
}

func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if cause, ok := errors.AsType[*duck.Error](err); ok && cause.Type == duck.ErrorTypeOutOfMemory {
		return fault.New(fault.Unavailable, "out_of_memory", "This needs more memory than the click store may use. Ask for a shorter range, or raise --memory or --duckdb-memory.")
	}
	return err
}

func (e *engine) Exec(ctx context.Context, statement string) error {
	e.working.RLock()
	defer e.working.RUnlock()
	_, err := e.db.ExecContext(ctx, statement)
	return explain(ctx, err)
}

func (e *engine) Bytes(context.Context) (int64, error) {
	file, err := os.Stat(e.path)
	if err != nil {
		return 0, err
	}
	// The log exists only between checkpoints.
	if log, err := os.Stat(e.path + ".wal"); err == nil {
		return file.Size() + log.Size(), nil
	}
	return file.Size(), nil
}

func (e *engine) Close() error { return e.db.Close() }
