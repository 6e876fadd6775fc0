package transfer

import (
	"slices"
	"strings"
)

// layout is a product's export, known by columns that it always has.
type layout struct {
	kind    Kind
	product string
	columns string
	// aliases gives by field the column names that have this meaning in no other product's files.
	aliases map[string]string
}

// The products whose files need more than their columns' names.
const (
	hoptrail = "Hoptrail"
	kutt     = "Kutt"
	shlink   = "Shlink"
	yourls   = "YOURLS"
)

var layouts = []layout{
	{Links, hoptrail, "url slug forwardquery redirectstatus", nil},
	{Links, "Bitly", "link customlink", nil},
	{Links, "Bitly", "bitlink longurl", nil},
	{Links, "Bitly", "link destinationurl engagementsmaxhistory", nil},
	{Links, shlink, "shortcode shorturl longurl visits", nil},
	{Links, "Dub", "shortlink destinationurl clicks createdat", nil},
	{Links, yourls, "keyword url timestamp clicks", map[string]string{"slug": "source"}},
	{Links, yourls, "source target hits", map[string]string{"slug": "source"}},
	{Links, "Rebrandly", "slashtag destination", nil},
	{Links, "Short.io", "shorturl originalurl", nil},
	{Links, kutt, "address target visitcount", map[string]string{"slug": "address", "title": "description", "expires_at": "expirein", "taken_down": "banned"}},
	{Clicks, hoptrail, "id time visitor botreason", nil},
	{Clicks, yourls, "clicktime shorturl", nil},
	{Clicks, shlink, "potentialbot visitedurl", nil},
	{Clicks, "Dub", "date link event", map[string]string{"trigger": "event"}},
}

// layoutOf returns the layout that has these columns, as plainName spells them, or the zero layout.
func layoutOf(kind Kind, names []string) layout {
	for _, l := range layouts {
		missing := func(column string) bool { return !slices.Contains(names, column) }
		if l.kind == kind && !slices.ContainsFunc(strings.Fields(l.columns), missing) {
			return l
		}
	}
	return layout{}
}
