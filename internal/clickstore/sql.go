package clickstore

import (
	"fmt"
	"strings"
)

// with names the values that fill puts into a template.
type with map[string]any

// fill replaces each {name} in a template of SQL with its value. Values are numbers and other SQL, never a user's text.
//
// The template loses the indentation that it has in the Go source, and a value of several lines gains that of the line
// it goes into. So a statement reads well in testdata and in the database's log.
func fill(template string, values with) string {
	template = strings.TrimLeft(template, "\n")
	margin := indentOf(template)
	var sql strings.Builder
	for line := range strings.Lines(template) {
		line = strings.TrimPrefix(line, margin)
		newline := "\n" + indentOf(line)
		for {
			before, rest, found := strings.Cut(line, "{")
			sql.WriteString(before)
			if !found {
				break
			}
			var name string
			name, line, _ = strings.Cut(rest, "}")
			value, given := values[name]
			if !given {
				panic("the SQL template has no value for {" + name + "}")
			}
			sql.WriteString(strings.ReplaceAll(fmt.Sprint(value), "\n", newline))
		}
	}
	return sql.String()
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, "\t"))] }

// allOf is the condition that each of the conditions holds.
func allOf(conditions ...string) string { return strings.Join(conditions, "\n\tAND ") }

func union(selects ...string) string { return strings.Join(selects, "\nUNION ALL\n") }

// bigint gives a number the one type that both drivers read into an int64.
func bigint(expression string) string { return "CAST(" + expression + " AS BIGINT)" }

func negated(condition string, not bool) string {
	if not {
		return "NOT (" + condition + ")"
	}
	return condition
}

// caseOf is a CASE of any number of WHEN branches.
func caseOf(branches []string, otherwise string) string {
	if len(branches) == 0 {
		return otherwise
	}
	return "CASE\n\t" + strings.Join(branches, "\n\t") + "\n\tELSE " + otherwise + "\nEND"
}
