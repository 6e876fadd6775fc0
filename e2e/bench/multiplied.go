package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/internal/verdict"
)

const (
	// mostSeedClicks is the largest sample that `hoptrail demo` makes here. The database copies it up to a larger one.
	mostSeedClicks = 500_000
	// copiedAtOnce bounds the memory of a statement that copies clicks.
	copiedAtOnce = 2_000_000
	dayMillis    = 24 * 60 * 60 * 1000
)

// rollupTables hold all that is derived from clicks and conversions.
var rollupTables = []string{"builds", "slots", "rollups", "credits", "earnings", "scopes", "scoped_slots", "scoped_rollups", "scoped_earnings"}

// multiplied is a year of clicks that was made by copying a small sample inside the database.
type multiplied struct {
	sample
	// clickHouse is the address of its database, or empty for DuckDB.
	clickHouse string
}

// multiplied returns a kept sample, or makes one. Its rollups may still be missing.
func (b *bench) multiplied(engine string, clicks int) (m multiplied, err error) {
	m.sample = b.sample(strings.ToLower(engine)+"-multiplied", clicks)
	kept, missing := os.ReadFile(m.receipt())
	if engine == "ClickHouse" {
		if m.clickHouse, err = b.sampleDatabase(string(kept)); err != nil {
			return m, err
		}
	}
	if missing == nil {
		return m, nil
	}
	copies := (clicks + mostSeedClicks - 1) / mostSeedClicks
	if err := m.demo(b, clicks/copies, m.clickHouse); err != nil {
		return m, err
	}
	if err := m.judge(b); err != nil {
		return m, err
	}
	b.progress("copying them up to %s", humanize.Comma(int64(clicks)))
	if err := m.withSQL(func(db *sql.DB) error { return m.multiply(b.ctx, db, copies) }); err != nil {
		return m, err
	}
	return m, os.WriteFile(m.receipt(), []byte(m.clickHouse), 0o600)
}

// judge gives the sample its verdicts, which `hoptrail demo` leaves to a collector where ClickHouse is shared. Otherwise
// a server would change the copies of its scanners while the page is timed.
func (m multiplied) judge(b *bench) error {
	links, err := sqlstore.OpenSQLite(b.ctx, filepath.Join(m.data, "links.sqlite"))
	if err != nil {
		return err
	}
	defer links.Close()
	return m.withStore(b, func(store *clickstore.Store) error { return verdict.NewJudge(store, links).CatchUp(b.ctx) })
}

// sampleDatabase returns the address of a new database on the ClickHouse that runs now, or of the one that a receipt names.
func (b *bench) sampleDatabase(kept string) (string, error) {
	newStack := b.newStack
	if os.Getenv(keepSetting) != "" {
		newStack = cluster.NewStack
	}
	stack, err := newStack()
	if err != nil {
		return "", err
	}
	if kept == "" {
		return stack.ClickHouse, nil
	}
	address, err := url.Parse(kept)
	if err != nil {
		return "", err
	}
	return strings.Replace(stack.ClickHouse, "/"+stack.Name, address.Path, 1), nil
}

// withSQL lends a plain connection. On DuckDB nothing else may have the file open.
func (m multiplied) withSQL(use func(*sql.DB) error) (err error) {
	var db *sql.DB
	if m.clickHouse == "" {
		db, err = sql.Open("duckdb", filepath.Join(m.data, "clicks.duckdb")+"?memory_limit=2GB")
	} else if options, failure := ch.ParseDSN(m.clickHouse); failure != nil {
		err = failure
	} else {
		options.ReadTimeout, options.Settings["prefer_column_name_to_alias"] = time.Hour, 1
		db = ch.OpenDB(options)
	}
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// withStore lends the click store, with serve's defaults. On DuckDB nothing else may have the file open.
func (m multiplied) withStore(b *bench, use func(*clickstore.Store) error) (err error) {
	var store *clickstore.Store
	if m.clickHouse == "" {
		store, err = duckdb.Open(b.ctx, filepath.Join(m.data, "clicks.duckdb"), duckdb.Options{Memory: 1 << 30, Threads: max(1, runtime.GOMAXPROCS(0)/2)})
	} else {
		store, err = clickhouse.Open(b.ctx, m.clickHouse, slog.Default())
	}
	if err != nil {
		return err
	}
	return errors.Join(use(store), store.Close())
}

// multiply replaces each click and conversion with copies that have new ids and visitors. All the clicks of a copied
// visitor move by the same time, of up to three days either way, so that the days do not hold the same values many times over.
func (m multiplied) multiply(ctx context.Context, db *sql.DB, copies int) error {
	var first, last int64
	if err := db.QueryRowContext(ctx, "SELECT min(time), max(time) FROM clicks").Scan(&first, &last); err != nil {
		return err
	}
	// DuckDB's hash of two values is their hashes' exclusive or, which many pairs share.
	hash, numbers, divide, create := "hash(xor(%s, hash(copy + 1)))", "(SELECT range AS copy FROM range(%d))", "(%s // %d)", "CREATE TABLE %s AS %s"
	seed := "SELECT * FROM clicks"
	if m.clickHouse != "" {
		seed += " FINAL"
		hash, numbers, divide = "cityHash64(%s, copy)", "(SELECT number AS copy FROM numbers(%d))", "intDiv(%s, %d)"
		create = "CREATE TABLE %s ENGINE = MergeTree ORDER BY day AS %s"
	}
	fresh := func(column string) string { return fmt.Sprintf(hash, column) }
	const reach = 3
	shifted := fmt.Sprintf("time + CAST(%s %% %d AS BIGINT) - %d", fresh("visitor"), 2*reach*dayMillis, reach*dayMillis)
	// A time that leaves the year is mirrored back into it.
	moved := fmt.Sprintf("%d - abs(%d - abs(%s - %d))", last, last-first, shifted, first)
	copied := func(table, columns, where string) string {
		return fmt.Sprintf(`SELECT %s FROM (SELECT *, CAST(%s AS BIGINT) AS moved FROM %s CROSS JOIN %s AS copies WHERE %s) AS copied`,
			columns, moved, table, fmt.Sprintf(numbers, copies), where)
	}
	newDay := fmt.Sprintf(divide, "moved", dayMillis)
	var attributes []string
	for _, a := range clickstore.Attributes {
		attributes = append(attributes, `"`+string(a.Name)+`"`)
	}
	kept := "workspace, link, domain, imported, signs, revision, " + strings.Join(attributes, ", ")
	const sold = "workspace, link, name, amount, currency"
	statements := []string{
		fmt.Sprintf(create, "seed", seed),
		fmt.Sprintf(create, "sales", "SELECT conversions.*, visitor FROM conversions JOIN (SELECT id AS click_id, visitor FROM seed) AS clicked ON click = click_id"),
	}
	for _, table := range append([]string{"clicks", "conversions", "writes", "judged"}, rollupTables...) {
		statements = append(statements, "TRUNCATE TABLE "+table)
	}
	// Clicks are stored in order of time, as they would have arrived.
	step := int64(max(1, 365*copiedAtOnce/m.clicks))
	for day := first / dayMillis; day <= last/dayMillis; day += step {
		columns := fmt.Sprintf("%s, %s AS new_day, moved, %s AS new_id, %s AS new_visitor", kept, newDay, fresh("id"), fresh("visitor"))
		insert := fmt.Sprintf("INSERT INTO clicks (%s, day, time, id, visitor) %s WHERE moved >= %d AND moved < %d", kept,
			copied("seed", columns, fmt.Sprintf("day BETWEEN %d AND %d", day-reach-1, day+step+reach)), day*dayMillis, (day+step)*dayMillis)
		if m.clickHouse == "" {
			insert += " ORDER BY moved"
		}
		statements = append(statements, insert)
	}
	columns := fmt.Sprintf("%s, %s AS new_day, moved, %s AS new_id, %s AS new_click, converted_at + moved - time AS new_at, '' AS no_id", sold, newDay, fresh("id"), fresh("click"))
	statements = append(statements,
		fmt.Sprintf("INSERT INTO conversions (%s, day, time, id, click, converted_at, external_id) %s ORDER BY moved", sold, copied("sales", columns, "true")),
		"INSERT INTO writes (workspace, day, begun, finished, conversions, written_at) SELECT workspace, day, 1, 1, 1, 0 FROM clicks GROUP BY workspace, day",
		// The verdicts job would otherwise go through the whole year while the page is timed.
		"INSERT INTO judged (workspace, day, stamp) SELECT workspace, day, 2 FROM writes",
		"DROP TABLE seed", "DROP TABLE sales")
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%.80s: %w", statement, err)
		}
	}
	return nil
}

// bytes returns the size on disk of some tables.
func (m multiplied) bytes(ctx context.Context, tables ...string) (total int64, err error) {
	err = m.withSQL(func(db *sql.DB) error {
		for _, table := range tables {
			query := "SELECT toInt64(sum(bytes_on_disk)) FROM system.parts WHERE active AND database = currentDatabase() AND table = '" + table + "'"
			if m.clickHouse == "" {
				// A block that two tables share counts for both.
				query = "SELECT count(DISTINCT block_id) FILTER (WHERE block_id >= 0) * 262144 FROM pragma_storage_info('" + table + "')"
			}
			var bytes int64
			if err := db.QueryRowContext(ctx, query).Scan(&bytes); err != nil {
				return err
			}
			total += bytes
		}
		return nil
	})
	return total, err
}

// awaitMerges lets ClickHouse finish the merges that a load set off, which would slow both sides of a ratio.
func (m multiplied) awaitMerges(b *bench) error {
	if m.clickHouse == "" {
		return nil
	}
	return m.withSQL(func(db *sql.DB) error {
		return b.await("ClickHouse's merges", time.Hour, time.Second, func() (idle bool, err error) {
			err = db.QueryRowContext(b.ctx, "SELECT count() = 0 FROM system.merges WHERE database = currentDatabase()").Scan(&idle)
			return idle, err
		})
	})
}
