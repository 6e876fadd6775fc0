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

// Clicks reach DuckDB through the table function arrivals(), which writes each column straight into DuckDB's vectors.
// The driver's appender takes every value as an interface and copies each vector once more, at three times the cost.

// arrivals is a batch of clicks as a table.
type arrivals struct {
	columns []column
	// sent of the rows have been handed over.
	rows, sent int
}

// arrivalsKey is where a statement's context holds its arrivals.
type arrivalsKey struct{}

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

func registerArrivals(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return duck.RegisterTableUDF(conn, "arrivals", duck.ChunkTableFunction{
		BindArgumentsContext: func(ctx context.Context, _ map[string]any, _ ...any) (duck.ChunkTableSource, error) {
			batch, ok := ctx.Value(arrivalsKey{}).(*arrivals)
			if !ok {
				return nil, errors.New("no clicks are arriving")
			}
			return batch, nil
		},
	})
}

// appendClicks takes the codes of each click's attributes in turn.
func appendClicks(ctx context.Context, conn *sql.Conn, clicks []*clickstore.Click, codes []uint32) error {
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
	selected, width := []string{"*"}, len(clickstore.Attributes)
	for at, varies := range varying(codes, width) {
		if name := string(clickstore.Attributes[at].Name); varies {
			columns = append(columns, columnOf(name, duck.TYPE_UINTEGER, func(i int) uint32 { return codes[i*width+at] }))
		} else {
			selected = append(selected, fmt.Sprintf(`%d AS "%s"`, codes[at], name))
		}
	}
	ctx = context.WithValue(ctx, arrivalsKey{}, &arrivals{columns: columns, rows: len(clicks)})
	_, err := conn.ExecContext(ctx, "INSERT INTO clicks BY NAME SELECT "+strings.Join(selected, ", ")+" FROM arrivals()")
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

func (a *arrivals) ColumnInfos() []duck.ColumnInfo {
	infos := make([]duck.ColumnInfo, len(a.columns))
	for i, c := range a.columns {
		kind, _ := duck.NewTypeInfo(c.kind) // It fails only for nested types.
		infos[i] = duck.ColumnInfo{Name: c.name, T: kind}
	}
	return infos
}

func (a *arrivals) Cardinality() *duck.CardinalityInfo {
	return &duck.CardinalityInfo{Cardinality: uint(a.rows), Exact: true}
}

func (a *arrivals) Init() { a.sent = 0 }

func (a *arrivals) FillChunk(chunk duck.DataChunk) error {
	rows := min(a.rows-a.sent, duck.GetDataChunkCapacity())
	for place, c := range a.columns {
		if err := c.fill(chunk, place, a.sent, rows); err != nil {
			return err
		}
	}
	a.sent += rows
	return chunk.SetSize(rows)
}
