package sheet

import (
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"
)

// rowGroup is how many rows of a Parquet file are in memory at once. Such a group is sent when it is full.
const rowGroup = 32_768

// Type is what a column holds. Only Parquet needs to know before the first row.
type Type int

// The types. Their cells are a string, a time.Time, a bool and a float64 with up to four decimals, or nil.
const (
	Text Type = iota
	Instant
	Boolean
	Money
)

// NewTypedWriter is NewWriter for a table that can also be Parquet. A column that types does not name is Text.
func NewTypedWriter(w io.Writer, format Format, columns []string, types map[string]Type) (Writer, error) {
	if format != Parquet {
		return NewWriter(w, format, columns)
	}
	nodes := map[Type]parquet.Node{
		Text: parquet.String(), Instant: parquet.Timestamp(parquet.Millisecond), Boolean: parquet.Leaf(parquet.BooleanType),
		Money: parquet.Decimal(4, 18, parquet.Int64Type),
	}
	table := orderedGroup{Group: parquet.Group{}, order: columns}
	for _, name := range columns {
		table.Group[name] = parquet.Optional(nodes[types[name]])
	}
	out := parquet.NewGenericWriter[any](w, parquet.NewSchema("hoptrail", table), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowGroup))
	return &parquetWriter{out: out}, nil
}

// orderedGroup keeps the order of its columns, which a parquet.Group sorts by name.
type orderedGroup struct {
	parquet.Group
	order []string
}

func (g orderedGroup) Fields() []parquet.Field {
	return slices.SortedFunc(slices.Values(g.Group.Fields()), func(a, b parquet.Field) int {
		return slices.Index(g.order, a.Name()) - slices.Index(g.order, b.Name())
	})
}

type parquetWriter struct {
	out *parquet.GenericWriter[any]
	row parquet.Row
}

func (p *parquetWriter) Write(cells ...any) error {
	p.row = p.row[:0]
	for column, cell := range cells {
		value, present := parquet.NullValue(), 1
		switch v := cell.(type) {
		case nil:
			present = 0
		case string:
			value = parquet.ByteArrayValue([]byte(v))
		case time.Time:
			value = parquet.Int64Value(v.UnixMilli())
		case bool:
			value = parquet.BooleanValue(v)
		case float64:
			value = parquet.Int64Value(int64(math.Round(v * 1e4)))
		default:
			return fmt.Errorf("no Parquet column holds a %T", cell)
		}
		p.row = append(p.row, value.Level(0, present, column))
	}
	_, err := p.out.WriteRows([]parquet.Row{p.row})
	return err
}

func (p *parquetWriter) Finish() error { return p.out.Close() }

func (p *parquetWriter) Close() error { return nil }
