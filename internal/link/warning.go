package link

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Warning is a likely mistake in a destination. The link is made all the same, since the URL may be meant as it is.
type Warning struct {
	Code    string `json:"code" enum:"two_urls,file_name,doubled_scheme"`
	Message string `json:"message"`
}

// urlSeparator is what people put between two URLs, as a stored destination spells it: a space, a comma, a semicolon,
// a bar, or one of the Chinese commas.
const urlSeparator = `(?:%20|%C2%A0|[,;|]|%EF%BC%8C|%EF%BC%9B|%E3%80%81)`

var (
	// doubledScheme matches a URL that was pasted after a scheme or after another URL's host.
	doubledScheme = regexp.MustCompile(`(?i)^https?://(?:https?:?(?:/|$)|[^/?#]*https?://)`)
	// secondURL leaves out a URL that follows "=" or "/", which is how redirectors and web archives take one.
	secondURL = regexp.MustCompile(`(?i)` + urlSeparator + `(?:https?://|www\.)|^https?://[^?#]*[a-z0-9]https?://|` +
		`%20[a-z0-9.-]+\.(?:[a-z]{2,}/|(?:com|org|net|io)$)`)
	// fileName matches a file's name that stands where the host should.
	fileName = regexp.MustCompile(`(?i)^https?://([^/?#]+\.(?:pdf|docx?|xlsx?|pptx?|csv|txt|rtf|html?|php|aspx?|jpe?g|png|gif|svg|webp|mp[34]|exe|dmg|apk|rar|zip|mov))(?:[?#]|$)`)
)

// Warnings returns the likely mistakes in all of a link's destinations.
func (s *Settings) Warnings() []Warning {
	var warnings []Warning
	for _, url := range s.destinations() {
		if w, doubtful := warningOf(url); doubtful && !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}

func warningOf(url string) (Warning, bool) {
	// Such a URL is refused today, but an older link may have one.
	if doubledScheme.MatchString(url) {
		return Warning{"doubled_scheme", doubledSchemeMessage(url)}, true
	}
	if match := fileName.FindStringSubmatch(url); match != nil {
		return Warning{"file_name", fmt.Sprintf("%.100q looks like a file's name, and not a site. Use the file's whole web address.", match[1])}, true
	}
	if strings.HasPrefix(strings.ToLower(url), "http") && secondURL.MatchString(url) {
		return Warning{"two_urls", "The destination looks like two URLs in one. Visitors are sent to all of it as one address."}, true
	}
	return Warning{}, false
}

func doubledSchemeMessage(url string) string {
	return fmt.Sprintf("%.100q has http:// or https:// twice. Keep only one.", url)
}
