package enrich

import (
	"strings"
	"unicode/utf8"
)

// The longest stored values, in bytes.
const (
	MaxText        = 256
	MaxDestination = 32 << 10
)

// Text makes any bytes fit to store: valid UTF-8 without NUL, cut between characters to at most limit bytes.
func Text(raw string, limit int) string {
	if len(raw) <= limit && utf8.ValidString(raw) && strings.IndexByte(raw, 0) < 0 {
		return raw
	}
	const replacement = string(utf8.RuneError)
	text := strings.ToValidUTF8(strings.ReplaceAll(raw, "\x00", replacement), replacement)
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
