package enrich

import (
	"net/url"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// campaign reads the UTM values of the destination, and then those of the visit, which replace them one by one.
func (w *work) campaign() {
	address, _, _ := strings.Cut(w.event.Destination, "#")
	_, query, _ := strings.Cut(address, "?")
	readUTM(w.click, query)
	readUTM(w.click, w.event.Query)
}

// readUTM goes through a query by hand, since url.ParseQuery would build a map for every click. It goes backwards, so
// that of a repeated key the first value stays, as the destination's own analytics would read it.
func readUTM(c *clickstore.Click, query string) {
	for query != "" {
		at := strings.LastIndexByte(query, '&')
		pair := query[at+1:]
		query = query[:max(0, at)]
		key, value, _ := strings.Cut(pair, "=")
		if field := utmField(c, key); field != nil {
			*field = Text(strings.TrimSpace(unescape(value)), MaxText)
		}
	}
}

func utmField(c *clickstore.Click, key string) *string {
	switch key {
	case "utm_source":
		return &c.UTMSource
	case "utm_medium":
		return &c.UTMMedium
	case "utm_campaign":
		return &c.UTMCampaign
	case "utm_term":
		return &c.UTMTerm
	case "utm_content":
		return &c.UTMContent
	}
	return nil
}

// unescape keeps a value such as "50%off" as it was typed.
func unescape(value string) string {
	if plain, err := url.QueryUnescape(value); err == nil {
		return plain
	}
	return value
}
