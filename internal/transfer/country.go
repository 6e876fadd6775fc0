package transfer

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// countries holds ISO codes by themselves and by English name.
type countries map[string]string

// otherCountryNames are those of GeoIP databases, where they differ from Unicode's.
var otherCountryNames = map[string]string{
	"Hong Kong": "HK", "Macao": "MO", "Macau": "MO", "The Netherlands": "NL", "Türkiye": "TR", "Turkey": "TR", "Czech Republic": "CZ",
	"Republic of Korea": "KR", "Russian Federation": "RU", "Myanmar": "MM", "Palestine": "PS", "North Macedonia": "MK", "Eswatini": "SZ",
	"Ivory Coast": "CI", "DR Congo": "CD", "Congo Republic": "CG", "Cabo Verde": "CV", "Republic of Moldova": "MD",
	"Republic of Lithuania": "LT", "Hashemite Kingdom of Jordan": "JO", "Viet Nam": "VN", "United States of America": "US", "USA": "US", "UK": "GB",
}

func newCountries() countries {
	c := countries{}
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			code := string([]rune{first, second})
			region, err := language.ParseRegion(code)
			if err == nil && region.IsCountry() && region.Canonicalize() == region {
				c[countryKey(code)], c[countryKey(display.English.Regions().Name(region))] = code, code
			}
		}
	}
	for name, code := range otherCountryNames {
		c[countryKey(name)] = code
	}
	delete(c, "")
	return c
}

func countryKey(name string) string {
	return plainName(strings.ReplaceAll(strings.ReplaceAll(name, "&", "and"), "St. ", "Saint "))
}

// code returns "" for what is no country, such as "Unknown".
func (c countries) code(name string) string { return c[countryKey(name)] }
