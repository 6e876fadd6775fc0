package sheet

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// readNDJSON makes a column of each key. Text loses its quotes, null is empty, and any other value stays JSON.
func (t *Table) readNDJSON(ctx context.Context, in *lines) error {
	t.Format = NDJSON
	columns := map[string]int{}
	object := map[string]json.RawMessage{}
	return t.keep(ctx, func() (Row, error) {
		l, err := in.next()
		if err != nil || blank(l.text) || fence(l.text) || comment(l.text) {
			return Row{}, err
		}
		clear(object)
		if !strings.HasPrefix(strings.TrimSpace(l.text), "{") || json.Unmarshal([]byte(l.text), &object) != nil {
			return Row{Line: l.number, Problem: "The line is not one JSON object."}, nil
		}
		if len(object) > MaxColumns {
			return Row{}, tooManyColumns()
		}
		var fresh []string
		for key := range maps.Keys(object) {
			if _, ok := columns[key]; !ok {
				fresh = append(fresh, key)
			}
		}
		// A map does not keep the order of its keys, so new columns are sorted by where they stand in the line.
		slices.SortFunc(fresh, func(a, b string) int { return strings.Index(l.text, `"`+a+`"`) - strings.Index(l.text, `"`+b+`"`) })
		for _, key := range fresh {
			columns[key], t.Columns = len(t.Columns), append(t.Columns, key)
		}
		if len(fresh) > 0 {
			if err := checkColumns(t.Columns); err != nil {
				return Row{}, err
			}
		}
		row := Row{Line: l.number, Cells: make([]string, len(t.Columns))}
		for key, value := range object {
			cell := &row.Cells[columns[key]]
			if json.Unmarshal(value, cell) != nil {
				*cell = string(value)
			}
		}
		return row, nil
	})
}
