package brand

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
)

// cardOf reads a page's Open Graph tags, or else X's, or else its title and description. The image is a whole URL.
func cardOf(page fetch.Response) link.Card {
	kind := page.Header.Get("Content-Type")
	if !strings.Contains(strings.ToLower(cmp.Or(kind, http.DetectContentType(page.Body))), "html") {
		return link.Card{}
	}
	// The guess looks only at the page's start, and takes plain ASCII there for Windows-1252.
	text := page.Body
	if encoding, name, certain := charset.DetermineEncoding(text, kind); certain || name != "windows-1252" || !page.Truncated && !utf8.Valid(text) {
		text, _ = encoding.NewDecoder().Bytes(text) // It replaces what it cannot read.
	}
	tags := tagsOf(text)
	card := link.Card{
		Title:       shortened(cmp.Or(tags["og:title"], tags["twitter:title"], tags["<title>"]), link.MaxCardTitle),
		Description: shortened(cmp.Or(tags["og:description"], tags["twitter:description"], tags["description"]), link.MaxCardDescription),
	}
	if image := cmp.Or(tags["og:image"], tags["og:image:secure_url"], tags["og:image:url"], tags["twitter:image"]); image != "" {
		card.Image = image
		if whole, err := page.URL.Parse(image); err == nil {
			card.Image = whole.String()
		}
	}
	return card
}

// tagsOf returns the first content of each meta tag by its name, and the page's title as <title>.
func tagsOf(page []byte) map[string]string {
	tags := map[string]string{}
	keep := func(name, content string) { tags[name] = cmp.Or(tags[name], link.OneLine(content)) }
	tokens, inBody := html.NewTokenizer(bytes.NewReader(page)), false
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); {
		case token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken:
		case token.Data == "body":
			inBody = true // A title from here on is a drawing's.
		case token.Data == "title" && !inBody && tokens.Next() == html.TextToken:
			keep("<title>", string(tokens.Text()))
		case token.Data == "meta":
			attributes := map[string]string{}
			for _, a := range token.Attr {
				attributes[a.Key] = a.Val
			}
			keep(strings.ToLower(attributes["property"]), attributes["content"])
			keep(strings.ToLower(attributes["name"]), attributes["content"])
		}
	}
	return tags
}

func shortened(text string, limit int) string {
	if characters := []rune(text); len(characters) > limit {
		return string(characters[:limit-1]) + "…"
	}
	return text
}
