package clickstore

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// inlineLimit is the longest list of ids that is written into a statement. A longer one travels as a table.
const inlineLimit = 200

// Table is a temporary table that is sent with a query. Its column "item" holds Items, and "label" Labels, if any.
type Table struct {
	Name          string
	Items, Labels []uint64
}

// statement collects the tables that the parts of one query refer to.
type statement struct {
	Dialect
	engine Engine
	tables []Table
	// inline is set for a statement that goes to Exec, which takes no tables.
	inline bool
}

func (s *Store) statement() *statement { return &statement{Dialect: s.dialect, engine: s.engine} }

func (b *statement) run(ctx context.Context, sql string, each func(Row) error) error {
	return b.engine.Query(ctx, sql, b.tables, each)
}

func (b *statement) table(items, labels []uint64) string {
	name := "given_" + strconv.Itoa(len(b.tables))
	b.tables = append(b.tables, Table{name, items, labels})
	return name
}

// text writes a string as hexadecimal digits, so that nothing a user typed is ever parsed as SQL.
func (b *statement) text(value string) string {
	return fmt.Sprintf(b.Unhex, "'"+hex.EncodeToString([]byte(value))+"'")
}

func (b *statement) divide(dividend string, divisor int64) string {
	return fmt.Sprintf(b.Divide, dividend, divisor)
}

// idIn is the condition that a column holds one of any number of ids.
func (b *statement) idIn(column string, ids []int64) string {
	if len(ids) <= inlineLimit || b.inline {
		return among(column, ids)
	}
	items := make([]uint64, len(ids))
	for i, id := range ids {
		items[i] = uint64(id)
	}
	return column + " IN (SELECT CAST(item AS BIGINT) FROM " + b.table(items, nil) + ")"
}

// wants returns the conditions that a row meets a query, but for its workspace and range.
func (b *statement) wants(q Query) (conditions []string, err error) {
	switch q.Traffic {
	case All:
	case Bots:
		conditions = append(conditions, b.isBot())
	default:
		conditions = append(conditions, b.isHuman())
	}
	narrowing, err := b.narrowing(Scope{Filters: q.Filters, Links: q.Links}, "")
	return append(conditions, narrowing...), err
}

// narrowing returns the conditions that a row is in a scope. Each tests its dimension's column, unless one is given.
func (b *statement) narrowing(scope Scope, column string) ([]string, error) {
	var conditions []string
	for _, set := range scope.Links {
		conditions = append(conditions, negated(b.idIn(cmp.Or(column, "link"), set.IDs), set.Exclude))
	}
	for _, filter := range scope.Filters {
		condition, err := b.filterOn(column, filter)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, negated(condition, filter.Exclude))
	}
	return conditions, nil
}

func (b *statement) filter(f Filter) (string, error) { return b.filterOn("", f) }

// filterOn is the condition that a column of a rollup, or with none the dimension's own, holds one of a filter's values.
func (b *statement) filterOn(column string, f Filter) (string, error) {
	if f.Dimension == ByDomain {
		return among(cmp.Or(column, "domain"), parseIDs(f.Values)), nil
	}
	own, err := attribute(f.Dimension)
	if err != nil && f.Dimension != BySource {
		return "", err
	}
	var values []string
	for _, value := range f.Values {
		// Stored text is valid UTF-8, so nothing else can match.
		if utf8.ValidString(value) {
			values = append(values, b.text(value))
		}
	}
	if len(values) == 0 {
		return "false", nil
	}
	list := strings.Join(values, ", ")
	if f.Dimension == BySource && column == "" {
		return b.sourceIn(list), nil
	}
	if b.Coded && f.Dimension != BySource {
		list = fmt.Sprintf("SELECT code FROM (%s) WHERE value IN (%s)", textsOf(f.Dimension), list)
	}
	return cmp.Or(column, own) + " IN (" + list + ")", nil
}

// parseIDs leaves out the values that are no number, since they match nothing.
func parseIDs(values []string) (ids []int64) {
	for _, value := range values {
		if id, err := strconv.ParseInt(value, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func (d Dialect) isHuman() string {
	if d.Coded {
		return "bot = 0"
	}
	return "bot = ''"
}

func (d Dialect) isBot() string { return negated(d.isHuman(), true) }

// within is the condition that a row is in a query's workspace and range.
func within(q Query) string {
	return fmt.Sprintf("workspace = %d AND %s", q.Workspace, during(q))
}

func during(q Query) string {
	return fmt.Sprintf("time >= %d AND time < %d", q.From.UnixMilli(), q.To.UnixMilli())
}

// attribute returns the column of a text dimension.
func attribute(name Dimension) (string, error) {
	if !slices.ContainsFunc(Attributes, func(a Attribute) bool { return a.Name == name }) {
		return "", fault.BadField("dimension", "%q is not a dimension of clicks.", name)
	}
	return `"` + string(name) + `"`, nil
}

// among is the condition that a column holds one of a short list of numbers.
func among(column string, numbers []int64) string {
	if len(numbers) == 0 {
		return "false"
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	first, last := numbers[0], numbers[len(numbers)-1]
	if last-first == int64(len(numbers)-1) {
		return fmt.Sprintf("%s BETWEEN %d AND %d", column, first, last)
	}
	list := make([]string, len(numbers))
	for i, n := range numbers {
		list[i] = strconv.FormatInt(n, 10)
	}
	return column + " IN (" + strings.Join(list, ", ") + ")"
}

// textColumns lists the columns of Attributes, in order.
func textColumns() string {
	const perLine = 8
	var lines []string
	for some := range slices.Chunk(Attributes, perLine) {
		columns := make([]string, len(some))
		for i, a := range some {
			columns[i] = `"` + string(a.Name) + `"`
		}
		lines = append(lines, strings.Join(columns, ", "))
	}
	return strings.Join(lines, ",\n")
}
