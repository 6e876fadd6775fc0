package sheet

import "strings"

// formulaLike reports whether a spreadsheet would run the text. Such text is written with an apostrophe before it, which
// reading removes. Text that has apostrophes there already gets one more, so that it too is read back unchanged.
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
