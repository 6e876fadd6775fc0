package geo

import (
	"slices"
	"strings"
	"time"
)

// Kind is what a source knows.
type Kind string

// The kinds of source. They sort in the order in which they are asked.
const (
	Cities    Kind = "city"
	Countries Kind = "country"
	Networks  Kind = "network"
)

// BuiltIn is the edition of the countries that are part of the program.
const BuiltIn = "built-in"

// Source describes data in use.
type Source struct {
	Kind Kind
	// Edition is the file's database type, such as "GeoLite2-City", or BuiltIn.
	Edition string
	// Built is the zero time for the built-in countries.
	Built time.Time

	// byIP2Location is set for a file of theirs, which may carry the name of the MaxMind edition that it stands in for.
	byIP2Location bool
}

// Credit is the line and the link that the makers of the data ask to have shown beside it.
type Credit struct{ Text, URL string }

// Credit returns the source's credit.
func (s Source) Credit() Credit {
	switch {
	case s.Edition == BuiltIn || s.byIP2Location:
		// IP2Location prescribes these words.
		return Credit{"Hoptrail uses the IP2Location LITE database for IP geolocation", "https://lite.ip2location.com"}
	case strings.HasPrefix(s.Edition, "DBIP"):
		return Credit{"IP geolocation by DB-IP", "https://db-ip.com"}
	default:
		return Credit{"IP geolocation by MaxMind", "https://www.maxmind.com"}
	}
}

// namesIP2Location reports whether a file's name, edition or description has one of that maker's marks.
func namesIP2Location(texts ...string) bool {
	all := strings.ToUpper(strings.Join(texts, " "))
	return strings.Contains(all, "IP2LOCATION") || strings.Contains(all, "IP2LITE")
}

// Sources returns the data that lookups use now.
func (db *DB) Sources() []Source {
	var sources []Source
	for _, f := range *db.loaded.Load() {
		sources = append(sources, f.Source)
	}
	if !slices.ContainsFunc(sources, func(s Source) bool { return s.Kind != Networks }) {
		sources = slices.Insert(sources, 0, Source{Kind: Countries, Edition: BuiltIn})
	}
	return sources
}
