package link

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// MaxURLLength is in bytes, after percent-encoding.
const MaxURLLength = 32_000

var (
	schemePattern = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	// hostAndPort tells example.org:8080/x from a URL whose scheme is example.org.
	hostAndPort = regexp.MustCompile(`^(?i:localhost|[^/:]*\.[^/:]*):\d+($|[/?#])`)
	// unsafeSchemes run code or read local files in the visitor's browser, so no operator can allow them.
	unsafeSchemes = []string{"javascript", "vbscript", "data", "blob", "file", "about", "view-source"}
)

// Policy says where links may lead, at one moment.
type Policy struct {
	*Directory
	// Schemes are allowed beside http and https.
	Schemes []string
	Blocked map[string]bool
}

// Destination returns a URL as it is stored, or says why no link may lead there. The URL is parsed only to check it:
// what is stored is the given text, with a missing scheme added and with non-ASCII characters and spaces encoded.
func (p Policy) Destination(field, given string) (string, error) {
	refuse := func(format string, args ...any) (string, error) { return "", fault.BadField(field, format, args...) }
	text := strings.TrimSpace(given)
	switch {
	case text == "":
		return refuse("The URL is empty.")
	case len(text) > MaxURLLength:
		return refuse("The URL has %d bytes; the limit is %d.", len(text), MaxURLLength)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return refuse("The URL has a line break or another control character inside it.")
	}

	match := schemePattern.FindStringSubmatch(text)
	if match == nil || hostAndPort.MatchString(text) {
		text = strings.TrimPrefix(text, "//")
		if host := text[:authorityEnd(text)]; !strings.ContainsAny(host, ".:") || strings.ContainsAny(host, "@ ") || host[0] == '.' {
			return refuse("%.100q is not a URL such as https://example.com/page.", given)
		}
		text, match = "https://"+text, []string{"", "https"}
	}

	switch scheme := strings.ToLower(match[1]); {
	case scheme == "http" || scheme == "https":
		var err error
		if text, err = p.webAddress(field, text); err != nil {
			return "", err
		}
	case slices.Contains(unsafeSchemes, scheme):
		return refuse("A link can never lead to a %s: URL.", scheme)
	case !slices.Contains(p.Schemes, scheme):
		return refuse("The scheme %.50s: is not allowed here. The operator can allow it with --allowed-schemes.", scheme)
	}
	if text = escape(text); len(text) > MaxURLLength {
		return refuse("The URL has %d bytes once encoded; the limit is %d.", len(text), MaxURLLength)
	}
	return text, nil
}

// webAddress checks an http or https URL by the rules of browsers, and returns it with its host in ASCII.
func (p Policy) webAddress(field, text string) (string, error) {
	if doubledScheme.MatchString(text) {
		return "", fault.BadField(field, "%s", doubledSchemeMessage(text))
	}
	scheme, rest, _ := strings.Cut(text, ":")
	rest, slashes := strings.CutPrefix(rest, "//")
	end := authorityEnd(rest)
	parsed, err := whatwg.Parse(scheme + "://" + rest[:end])
	if err != nil || !slashes || strings.ContainsAny(rest[:end], `\ `) {
		return "", fault.BadField(field, "%.100q has no valid host or port, as https://example.com/page has.", text)
	}
	if p.serves(parsed) {
		own := fault.BadField(field, "This URL is one of our own short links. Use its destination instead.")
		own.Code = "own_link"
		return "", own
	}
	if host, blocked := p.blocks(parsed.Hostname()); blocked {
		refusal := fault.BadField(field, "The admin has blocked links to %s.", host)
		refusal.Code = "blocked_host"
		return "", refusal
	}
	start := strings.LastIndexByte(rest[:end], '@') + 1
	if host := rest[start:end]; escape(host) != host {
		return scheme + "://" + rest[:start] + parsed.Host() + rest[end:], nil
	}
	return text, nil
}

// blocks returns the entry of the blocked list that is the host or one of its parents.
func (p Policy) blocks(host string) (string, bool) {
	for host = hostname(host); host != ""; _, host, _ = strings.Cut(host, ".") {
		if p.Blocked[host] {
			return host, true
		}
	}
	return "", false
}

func authorityEnd(afterScheme string) int {
	if end := strings.IndexAny(afterScheme, "/?#"); end >= 0 {
		return end
	}
	return len(afterScheme)
}

// destinations returns every URL that a link can lead to.
func (s *Settings) destinations() []string {
	urls := append([]string{s.URL, s.ExpiredURL, s.FallbackURL}, s.OpenApp.URLs()...)
	for _, rule := range s.Rules {
		urls = append(urls, rule.URL)
	}
	for _, variant := range s.Variants {
		urls = append(urls, variant.URL)
	}
	return urls
}
