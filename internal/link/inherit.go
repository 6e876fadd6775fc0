package link

import (
	"slices"
	"strings"
)

// inherit gives a destination those of the link's own UTM values that it lacks, if the link asks for that.
func (s *Settings) inherit(destination string) string {
	if !s.InheritUTM {
		return destination
	}
	own := pairsOf(destination)
	lacking := slices.DeleteFunc(pairsOf(s.URL), func(pair string) bool {
		key := keyOf(pair)
		return !strings.HasPrefix(key, "utm_") || slices.ContainsFunc(own, func(other string) bool { return keyOf(other) == key })
	})
	return Forward(destination, strings.Join(lacking, "&"))
}

// pairsOf returns the pairs of a URL's query as they are written.
func pairsOf(url string) []string {
	url, _, _ = strings.Cut(url, "#")
	_, query, _ := strings.Cut(url, "?")
	return strings.Split(query, "&")
}
