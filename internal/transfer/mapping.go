package transfer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// mapping says which column holds each field that the file has.
type mapping map[string]int

func (m mapping) has(field string) bool {
	_, ok := m[field]
	return ok
}

func (m mapping) fieldOf(column int) string {
	for field, at := range m {
		if at == column {
			return field
		}
	}
	return ""
}

// record is a row whose cells are asked for by field.
type record struct {
	sheet.Row
	mapping mapping
}

// text is a cell without its padding, which fixed-width exports make of NULs.
func (r record) text(field string) string {
	if column, ok := r.mapping[field]; ok {
		return strings.TrimSpace(strings.TrimRight(r.Cells[column], "\x00"))
	}
	return ""
}

// value is like text, but takes "NULL", "-" and the like for an empty cell. It is not for titles, which may be anything.
func (r record) value(field string) string {
	if text := r.text(field); !sheet.Absent(text) {
		return text
	}
	return ""
}

// known is like value, but also takes "Unknown" for an empty cell, as click logs write it.
func (r record) known(field string) string {
	if text := r.value(field); !strings.EqualFold(text, "unknown") {
		return text
	}
	return ""
}

// plainName reduces a column's name to its letters and digits, without a remark in brackets such as "(optional)".
func plainName(name string) string {
	name, _, _ = strings.Cut(norm.NFKC.String(name), "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (k Kind) knownNames() func(string) bool {
	known := map[string]bool{"source": k == Links}
	for _, f := range k.fields() {
		for _, alias := range f.aliases {
			known[alias] = true
		}
	}
	return func(name string) bool { return len(name) < 100 && known[plainName(name)] }
}

// cutChoice splits a choice of the form "field:column".
func cutChoice(choice string) (field, column string, ok bool) {
	cut := strings.IndexAny(choice, ":=")
	if cut < 0 {
		return "", "", false
	}
	return choice[:cut], choice[cut+1:], true
}

// mapColumns follows the user's choices, each "field:column", and finds the other fields by name.
func mapColumns(kind Kind, columns, choices []string) (mapping, layout, error) {
	m, chosen := mapping{}, map[string]bool{}
	for _, choice := range choices {
		field, name, ok := cutChoice(choice)
		if !ok || !slices.Contains(kind.Fields(), field) {
			return nil, layout{}, fault.BadField("map", "%.60q is not a field, a colon and a column. The fields are %s.", choice, strings.Join(kind.Fields(), ", "))
		}
		if chosen[field] = true; name == "" {
			continue
		}
		if m[field] = columnNamed(columns, name); m[field] < 0 {
			return nil, layout{}, fault.BadField("map", "The file has no column %.60q. Its columns are %s.", name, listed(columns))
		}
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = plainName(column)
	}
	known := layoutOf(kind, names)
	for _, f := range kind.fields() {
		aliases := f.aliases
		if alias, ok := known.aliases[f.name]; ok {
			aliases = append(slices.Clip(aliases), alias)
		}
		for _, alias := range aliases {
			if column := slices.Index(names, alias); column >= 0 && !chosen[f.name] && m.fieldOf(column) == "" {
				m[f.name], chosen[f.name] = column, true
			}
		}
	}
	return m, known, nil
}

// columnNamed finds a column by its name, or by its number from 1 with or without a "#".
func columnNamed(columns []string, name string) int {
	if column := slices.Index(columns, name); column >= 0 {
		return column
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "#")); err == nil && n >= 1 && n <= len(columns) {
		return n - 1
	}
	return slices.IndexFunc(columns, func(column string) bool { return plainName(name) != "" && plainName(column) == plainName(name) })
}

func listed(columns []string) string {
	var quoted []string
	for _, column := range columns[:min(len(columns), 30)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", column))
	}
	return strings.Join(quoted, ", ")
}

func unmapped(what, field string, columns []string) error {
	err := fault.New(fault.Invalid, "unmapped_column", "No column is named as %s. Say which one it is with the map option, such as %s:%.40s. The file's columns are %s.",
		what, field, columns[0], listed(columns))
	err.Field = "map"
	return err
}
