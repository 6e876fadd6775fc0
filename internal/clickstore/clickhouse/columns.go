package clickhouse

import (
	"context"
	"slices"
	"strings"
	"sync"

	chcolumn "github.com/ClickHouse/clickhouse-go/v2/lib/column"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// fillRows is how many rows stay in the processor's cache while each column is copied out of them.
const fillRows = 256

// column copies one field of rows into a batch, without an allocation for each value.
type column[Row any] struct {
	name string
	fill func(chcolumn.Interface, []Row) error
	// filled reports whether any of the rows has a value. It is nil for a column that is always sent.
	filled func([]Row) bool
}

func numbers[Row, Value any](name string, of func(Row) Value) column[Row] {
	return column[Row]{name: name, fill: filler(of)}
}

func texts[Row any](name string, of func(Row) *string) column[Row] {
	return column[Row]{
		name:   name,
		fill:   filler(func(row Row) string { return *of(row) }),
		filled: func(rows []Row) bool { return slices.ContainsFunc(rows, func(row Row) bool { return *of(row) != "" }) },
	}
}

func filler[Row, Value any](of func(Row) Value) func(chcolumn.Interface, []Row) error {
	var values []Value
	return func(to chcolumn.Interface, rows []Row) error {
		values = values[:0]
		for _, row := range rows {
			values = append(values, of(row))
		}
		_, err := to.Append(values)
		return err
	}
}

// withValues leaves out the texts that no row has, which is about half of a click's. The server fills those in for less
// than it takes to send and read them.
func withValues[Row any](columns []column[Row], rows []Row) []column[Row] {
	filled := make([]bool, len(columns))
	for run := range slices.Chunk(rows, fillRows) {
		for i, c := range columns {
			filled[i] = filled[i] || c.filled == nil || c.filled(run)
		}
	}
	var kept []column[Row]
	for i, c := range columns {
		if filled[i] {
			kept = append(kept, c)
		}
	}
	return kept
}

func insert[Row any](ctx context.Context, conn driver.Conn, table string, columns []column[Row], rows []Row) error {
	columns = withValues(columns, rows)
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	batch, err := conn.PrepareBatch(ctx, "INSERT INTO "+table+" ("+strings.Join(names, ", ")+")")
	if err != nil {
		return err
	}
	defer batch.Close()
	targets := batch.Columns()
	defer lendBuffers(targets)()
	for run := range slices.Chunk(rows, fillRows) {
		for i, c := range columns {
			if err := c.fill(targets[i], run); err != nil {
				return err
			}
		}
	}
	return batch.Send()
}

// spareTexts holds, by name, the text columns of a batch that has been sent. They are pooled so that the memory of a
// burst is given back once it is over.
var spareTexts = sync.Pool{New: func() any { return map[string]chcolumn.String{} }}

// lendBuffers replaces a new batch's text columns with emptied ones of an earlier batch, until giveBack is called. The
// driver starts each column with no room, and growing them took a third of the collector's time.
func lendBuffers(targets []chcolumn.Interface) (giveBack func()) {
	spare := spareTexts.Get().(map[string]chcolumn.String)
	var borrowers []*chcolumn.String
	for _, target := range targets {
		if text, ok := target.(*chcolumn.String); ok {
			if earlier, ok := spare[text.Name()]; ok {
				*text = earlier
				text.Reset()
			}
			borrowers = append(borrowers, text)
		}
	}
	return func() {
		for _, text := range borrowers {
			spare[text.Name()] = *text
		}
		spareTexts.Put(spare)
	}
}
