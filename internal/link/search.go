package link

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const (
	// searchedURLBytes leaves out the tail of a long URL, which is tokens that nobody searches for.
	searchedURLBytes = 500
	// wordLength is how many characters of a word are indexed.
	wordLength = 16
)

// SearchText returns what a search looks through: the slug, title, tags and destination, without letter case.
func (l *Link) SearchText() string {
	return Fold(strings.Join(append([]string{l.Slug, l.Title, readableURL(l.URL)}, l.Tags...), " "))
}

// readableURL returns a URL as a search sees it: decoded, without its scheme, and without the tail of a long one.
func readableURL(text string) string {
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = rest
	}
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.ToValidUTF8(text[:min(len(text), searchedURLBytes)], "")
}

// Words splits folded text into the distinct words of the search index. Chinese and Japanese have no spaces, so each
// of their characters starts a word of two.
func Words(text string) []string {
	var words []string
	runes := []rune(text)
	for start := 0; start < len(runes); {
		end := start + 1
		switch {
		case unspaced(runes[start]):
			pair := end
			if pair < len(runes) && unspaced(runes[pair]) {
				pair++
			}
			words = append(words, string(runes[start:pair]))
		case wordRune(runes[start]):
			for end < len(runes) && wordRune(runes[end]) && !unspaced(runes[end]) {
				end++
			}
			words = append(words, string(runes[start:min(end, start+wordLength)]))
		}
		start = end
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func wordRune(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So) }

func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
