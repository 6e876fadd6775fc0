package main

import (
	"slices"
	"testing"
)

func TestCodesAreFoundHoweverTheSourceNamesThem(t *testing.T) {
	files, err := parseFolders([]string{"../..", "../../../internal"})
	if err != nil {
		t.Fatal(err)
	}
	codes := codesIn(files)
	for code, way := range map[string]string{
		"slug_taken":          "passed to fault.New",
		"email_taken":         "in a fault.Error literal",
		"own_link":            "assigned to Code",
		"invalid_slug":        "made from a field's name",
		"invalid_expired_url": "made from a name that several functions pass on",
		"too_many_attempts":   "passed on by a function",
		"in_bin":              "a note on an imported row",
	} {
		if !slices.Contains(codes, code) {
			t.Errorf("%s, which is %s, is missing", code, way)
		}
	}
	for _, text := range []string{"", "slug", "invalid_", "link"} {
		if slices.Contains(codes, text) {
			t.Errorf("%q is taken for a code", text)
		}
	}
}
