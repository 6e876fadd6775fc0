package link

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// MaxSlugLength is in characters.
const MaxSlugLength = 200

// shortSlugLength is the length up to which slugs of letters and digits are scarce, and so kept for admins and imports.
const shortSlugLength = 2

// reservedSlugs are paths that browsers and crawlers ask for by themselves.
var reservedSlugs = []string{"robots.txt", "favicon.ico", "apple-touch-icon.png", "apple-touch-icon-precomposed.png"}

// Fold removes letter case from text.
func Fold(text string) string { return norm.NFC.String(cases.Fold().String(text)) }

// CleanSlug returns a chosen slug as it is stored, or says why it cannot be one.
func CleanSlug(slug string) (string, error) {
	slug = norm.NFC.String(slug)
	if n := utf8.RuneCountInString(slug); n > MaxSlugLength {
		return "", fault.BadField("slug", "The slug has %d characters; the limit is %d.", n, MaxSlugLength)
	}
	for _, r := range slug {
		if !slugRune(r) {
			return "", fault.BadField("slug", "A slug cannot contain %q.", r)
		}
	}
	for part := range strings.SplitSeq(slug, "/") {
		// Browsers rewrite dot segments and proxies merge slashes, so such a link could not be visited.
		if part == "" || strings.HasPrefix(part, ".") {
			return "", fault.BadField("slug", "A slug, and each part of it between slashes, must not be empty or start with a dot.")
		}
	}
	if slices.Contains(reservedSlugs, strings.ToLower(slug)) {
		return "", fault.BadField("slug", "The slug %q is reserved, because browsers and crawlers ask for it by themselves.", slug)
	}
	return slug, nil
}

func slugRune(r rune) bool {
	// Emoji are built with the zero-width joiner and tag characters, and Persian words with the non-joiner.
	if r == '\u200c' || r == '\u200d' || (r >= 0xe0020 && r <= 0xe007f) {
		return true
	}
	return r != utf8.RuneError && !unicode.IsSpace(r) && !unicode.In(r, unicode.Cc, unicode.Cf) && !strings.ContainsRune("?#%\\\"<>^`{|}", r)
}

func scarce(slug string) bool {
	return len(slug) <= shortSlugLength && utf8.RuneCountInString(slug) == len(slug)
}
