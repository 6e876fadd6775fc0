package sheet

import "strings"

// formulaLike reports whether a spreadsheet would run the text. It looks past apostrophes, so that text which only
// looks guarded gets a guard too, and removing one always gives the original back.
func formulaLike(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

func guard(text string) string {
	if formulaLike(text) {
		return "'" + text
	}
	return text
}

func guarded(text string) bool { return strings.HasPrefix(text, "'") && formulaLike(text) }

func unguard(text string) string {
	if guarded(text) {
		return text[1:]
	}
	return text
}
