//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Clicks reach DuckDB through the table function new_clicks(), which writes each column straight into DuckDB's vectors.
// The driver's appender takes every value as an interface and copies each vector once more, at three times the cost.

// batch is some clicks as a table.
type batch struct {
	columns []column
	// sent of the rows have been handed over.
	rows, sent int
}

// batchKey is where a statement's context holds its batch.
type batchKey struct{}

type column struct {
	name string
	kind duck.Type
	// fill writes so many rows, from the first one named, to a place in a chunk.
	fill func(chunk duck.DataChunk, place, first, rows int) error
}

func columnOf[Value any](name string, kind duck.Type, of func(row int) Value) column {
	return column{name, kind, func(chunk duck.DataChunk, place, first, rows int) error {
		for i := range rows {
			if err := duck.SetChunkValue(chunk, place, i, of(first+i)); err != nil {
				return err
			}
		}
		return nil
	}}
}

func registerBatch(conn *sql.Conn) error {
	return duck.RegisterTableUDF(conn, "new_clicks", duck.ChunkTableFunction{
		BindArgumentsContext: func(ctx context.Context, _ map[string]any, _ ...any) (duck.ChunkTableSource, error) {
			clicks, ok := ctx.Value(batchKey{}).(*batch)
			if !ok {
				return nil, errors.New("no clicks are arriving")
			}
			return clicks, nil
		},
	})
}

// appendClicks takes the codes of each click's attributes in turn.
func appendClicks(ctx context.Context, conn *sql.Conn, clicks []*clickstore.Click, codes []uint32, at int64) error {
	columns := []column{
		columnOf("workspace", duck.TYPE_BIGINT, func(i int) int64 { return clicks[i].Workspace }),
		columnOf("day", duck.TYPE_BIGINT, func(i int) int64 { return clickstore.DayNumber(clicks[i].Time) }),
		columnOf("link", duck.TYPE_BIGINT, func(i int) int64 { return clicks[i].Link }),
		columnOf("time", duck.TYPE_BIGINT, func(i int) int64 { return clicks[i].Time.UnixMilli() }),
		columnOf("id", duck.TYPE_UBIGINT, func(i int) uint64 { return clicks[i].ID }),
		columnOf("domain", duck.TYPE_BIGINT, func(i int) int64 { return clicks[i].Domain }),
		columnOf("visitor", duck.TYPE_UBIGINT, func(i int) uint64 { return clicks[i].Visitor }),
		columnOf("imported", duck.TYPE_BOOLEAN, func(i int) bool { return clicks[i].Imported }),
		columnOf("signs", duck.TYPE_UINTEGER, func(i int) uint32 { return uint32(clicks[i].Signs) }),
	}
	if slices.ContainsFunc(clicks, func(c *clickstore.Click) bool { return c.Revision != "" }) {
		columns = append(columns, columnOf("revision", duck.TYPE_VARCHAR, func(i int) any { return revisionOf(clicks[i]) }))
	}
	// About half of the attributes are the same in a whole batch, most of them empty. Those go into the statement.
	selected, width := []string{"*", fmt.Sprintf("%d AS stored_at", at)}, len(clickstore.Attributes)
	for place, varies := range varying(codes, width) {
		if name := string(clickstore.Attributes[place].Name); varies {
			columns = append(columns, columnOf(name, duck.TYPE_UINTEGER, func(i int) uint32 { return codes[i*width+place] }))
		} else {
			selected = append(selected, fmt.Sprintf(`%d AS "%s"`, codes[place], name))
		}
	}
	ctx = context.WithValue(ctx, batchKey{}, &batch{columns: columns, rows: len(clicks)})
	_, err := conn.ExecContext(ctx, "INSERT INTO clicks BY NAME SELECT "+strings.Join(selected, ", ")+" FROM new_clicks()")
	return err
}

// varying reports for each place in rows of codes whether any row differs there from the first.
func varying(codes []uint32, width int) []bool {
	differences := make([]uint32, width)
	for row := range slices.Chunk(codes, width) {
		for at, code := range row {
			differences[at] |= code ^ codes[at]
		}
	}
	varies := make([]bool, width)
	for at, bits := range differences {
		varies[at] = bits != 0
	}
	return varies
}

func (b *batch) ColumnInfos() []duck.ColumnInfo {
	infos := make([]duck.ColumnInfo, len(b.columns))
	for i, c := range b.columns {
		kind, _ := duck.NewTypeInfo(c.kind) // It fails only for nested types.
		infos[i] = duck.ColumnInfo{Name: c.name, T: kind}
	}
	return infos
}

func (b *batch) Cardinality() *duck.CardinalityInfo {
	return &duck.CardinalityInfo{Cardinality: uint(b.rows), Exact: true}
}

func (b *batch) Init() { b.sent = 0 }

func (b *batch) FillChunk(chunk duck.DataChunk) error {
	rows := min(b.rows-b.sent, duck.GetDataChunkCapacity())
	for place, c := range b.columns {
		if err := c.fill(chunk, place, b.sent, rows); err != nil {
			return err
		}
	}
	b.sent += rows
	return chunk.SetSize(rows)
}
