package link

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// searchedURLBytes leaves out the tail of a long URL, which is tokens that nobody searches for.
	searchedURLBytes = 500
	// wordLength is how many characters of a word are indexed.
	wordLength = 16
)

// SearchText returns what a search looks through: the slug, title, destination, tags and aliases, in their SearchForm.
func (l *Link) SearchText() string {
	return SearchForm(strings.Join(slices.Concat([]string{l.Slug, l.Title, readableURL(l.URL)}, l.Tags, []string(l.Aliases)), " "))
}

// plainLetters spells the Latin letters that Unicode does not split into a letter and an accent.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")

// SearchForm removes letter case and accents, so that cafe and Café find each other. It keeps the marks of scripts such
// as Japanese, Hindi and Thai, where they make a different word.
func SearchForm(text string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	bare := strings.Map(func(r rune) rune {
		if firstAccent <= r && r <= lastAccent {
			return -1
		}
		return r
	}, norm.NFD.String(Fold(text)))
	return norm.NFC.String(plainLetters.Replace(bare))
}

// searchTerm returns what to look for when someone types a word. A short URL stands for its slug, and the slashes that
// come along when a path is copied are left off.
func searchTerm(word string, d *Directory) string {
	if a, ours := d.Locate(word); ours && a.Slug != "" {
		word = a.Slug
	}
	term := SearchForm(readableURL(word))
	return cmp.Or(strings.Trim(term, "/"), term)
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

// Words splits text in its SearchForm into the distinct words of the search index. Chinese and Japanese have no spaces,
// so there each character and the one after it count as a word.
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
