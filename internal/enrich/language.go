package enrich

import (
	"strings"

	"golang.org/x/text/language"
)

const maxLanguageHeader = 128

func (w *work) language() {
	header := w.event.Language
	if len(header) > maxLanguageHeader {
		header = header[:max(0, strings.LastIndexByte(header[:maxLanguageHeader], ','))]
	}
	w.click.Language = w.languages.Get(header)
}

// languageOf returns the most wanted language of an Accept-Language header, without its region: "de" for "de-AT".
func languageOf(header string) string {
	tags, _, err := language.ParseAcceptLanguage(header)
	if err != nil {
		// One unknown entry spoils the list, but browsers put the most wanted first.
		first, _, _ := strings.Cut(header, ",")
		tags, _, _ = language.ParseAcceptLanguage(first)
	}
	for _, tag := range tags {
		// "*" is read as "mul", for many languages.
		if base, confidence := tag.Base(); confidence == language.Exact && base.String() != "mul" {
			return base.String()
		}
	}
	return ""
}
