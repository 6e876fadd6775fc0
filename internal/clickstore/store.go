// Package clickstore defines the stored click and the queries on it, and answers them in SQL that DuckDB and ClickHouse
// both run. It knows nothing of accounts or links but their ids.
//
// Each UTC day of a workspace has a write counter, its stamp, which every write to the day raises. A day whose rollup was
// built at its present stamp is read from the rollup, and any other day from the raw rows, so an answer never depends
// on how far upkeep has got. A rollup counts a scope: all clicks, or those of a view that is in use. The folder
// testdata shows the main queries in both dialects.
package clickstore

import (
	"context"
	"time"
)

// TimeLimit bounds every answer and every rebuild. So nothing still reads a rollup that has been out of date for longer.
const TimeLimit = 5 * time.Minute

// Dialect holds the few things in which the two databases differ.
type Dialect struct {
	// Final follows a table's name to read it without repeats.
	Final string
	// Now is the database's clock in Unix milliseconds.
	Now string
	// Divide is the format of a whole-number division.
	Divide string
	// BitAnd is the format of the bits that a column and a number share.
	BitAnd string
	// Unhex is the format of a text that is given as hexadecimal digits.
	Unhex string
	// Matches is the format of a test of a text against an RE2 pattern.
	Matches string
	// Join is the format of the aggregate that joins texts with spaces, leaving out nulls.
	Join string
	// LastUnfinished is an aggregate on the table "writes": when the latest of a day's unfinished writes began. An engine
	// with transactions has none, and leaves it empty.
	LastUnfinished string
	// Changes tells which rows are new or revised.
	Changes ChangeClock
	// Roughly, if set, is the format of a condition that only skips the rows that an index rules out. ClickHouse otherwise
	// decompresses each column that a condition names, which can cost more than the rest of a query.
	Roughly string
	// Coded is true if the columns of attributes hold codes from the table "texts", with 0 for the empty text.
	Coded bool
	// Page is the most rows that a stream asks for at once, or 0 if the driver streams results.
	Page int
	// DimensionsAtOnce is the most dimensions that one statement rolls up, or 0 for all. Each needs memory of its own.
	DimensionsAtOnce int
	// Forget, if set, drops the rows that the engine has cached. A long stream calls it, since it reads no row twice.
	Forget func(context.Context) error
	// Replicated is true if two queries may be answered from different copies of a table, of which only one has merged
	// a repeat away.
	Replicated bool
	// Shared is true for a server, which other processes may be using.
	Shared bool
}

// Row is the current row of a result.
type Row interface {
	Scan(dest ...any) error
}

// Engine is a database that holds the tables.
type Engine interface {
	Scout
	// Query calls each for every row of the result.
	Query(ctx context.Context, sql string, tables []Table, each func(Row) error) error
	// Exec runs a statement that changes no click or conversion.
	Exec(ctx context.Context, sql string) error
	// InsertClicks stores clicks that differ from each other, and raises the stamps of their days.
	InsertClicks(ctx context.Context, clicks []*Click) error
	// ReviseClicks gives stored clicks the verdicts of clicks that differ from each other, and stamps their days.
	ReviseClicks(ctx context.Context, clicks []*Click) error
	// InsertConversions stores conversions that differ from each other, and raises the stamps of their clicks' days.
	InsertConversions(ctx context.Context, conversions []*Conversion) error
	// Delete removes the rows of tables that meet a condition, and raises the stamps of days.
	Delete(ctx context.Context, tables []string, where string, days []Day) error
	// Bytes returns the size of the tables on disk.
	Bytes(ctx context.Context) (int64, error)
	Close() error
}

// Store is the click store: DuckDB on one machine, ClickHouse in a cluster.
type Store struct {
	engine  Engine
	dialect Dialect
	plain   bool
	// version is that of the builds that the store makes and reads.
	version int64
	// checksRepeats is set by wary.
	checksRepeats bool
	surveys       *surveys
	noted         *notedScopes
	// hidden is set by Hiding.
	hidden func(context.Context) ([]int64, error)
}

// New returns the store that an engine holds.
func New(engine Engine, dialect Dialect) *Store {
	return &Store{engine: engine, dialect: dialect, version: buildVersion(), surveys: &surveys{}, noted: &notedScopes{}}
}

// Plain returns a reader that scans raw rows only: the baseline that rollups are checked and timed against.
func (s *Store) Plain() Reader {
	plain := *s
	plain.plain = true
	return &plain
}

// Shared reports whether other processes may be using the store.
func (s *Store) Shared() bool { return s.dialect.Shared }

// Ping reports whether the database answers. Unlike a query, it does not wait behind slow reports.
func (s *Store) Ping(ctx context.Context) error {
	return s.engine.Exec(ctx, "SELECT 1")
}

// Close closes the engine.
func (s *Store) Close() error { return s.engine.Close() }
