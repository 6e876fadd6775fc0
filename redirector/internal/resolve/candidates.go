package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// maxVisitedSlug leaves room for the longest slug in decomposed form.
	maxVisitedSlug = 12 * link.MaxSlugLength
	// singleTrims is how many marks are taken off one at a time, since a slug may itself end in one, as "go_(game)" does.
	singleTrims = 3
)

// candidates returns the slugs that a visited one may stand for, likeliest first: itself, then itself without what a
// sentence or a chat program left at its end. It leaves out those that no link can have.
func candidates(visited string) []string {
	var slugs []string
	slug := norm.NFC.String(visited)
	for trims := 0; slug != ""; trims++ {
		if _, err := link.CleanSlug(slug); err == nil {
			slugs = append(slugs, slug)
		}
		last, size := utf8.DecodeLastRuneInString(slug)
		switch {
		case !isTrailingMark(last):
			return slugs
		case trims < singleTrims:
			slug = slug[:len(slug)-size]
		default:
			slug = strings.TrimRightFunc(slug, isTrailingMark)
		}
	}
	return slugs
}

// OnlyMarks reports whether a look-up would forgive all of a text at a slug's end.
func OnlyMarks(text string) bool { return strings.TrimRightFunc(text, isTrailingMark) == "" }

// isTrailingMark reports whether a sentence or a chat program may have left the character at the end of an address.
func isTrailingMark(r rune) bool {
	return unicode.IsPunct(r) || unicode.IsSpace(r) || strings.ContainsRune("<>`|~\u200b\u200e\u200f", r)
}
