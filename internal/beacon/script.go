// Package beacon holds the script that a shop puts on its pages, and the rules for the events that it reports.
package beacon

import (
	_ "embed"
	"strings"
)

//go:embed hop.js
var source string

// Script returns the script as it is served. Every statement in it ends with a mark of its own, so its lines can be joined.
func Script() string {
	var script strings.Builder
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
			script.WriteString(line)
		}
	}
	return tighten.Replace(script.String())
}

// tighten drops spaces that JavaScript does not need. No text in the script has one of these patterns.
var tighten = strings.NewReplacer(" = ", "=", " => ", "=>", ", ", ",", " || ", "||", " && ", "&&", " ? ", "?", " : ", ":", ") {", "){", "if (", "if(")
