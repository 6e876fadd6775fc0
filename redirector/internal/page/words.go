package page

import (
	"cmp"
	"embed"
	"encoding/json"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/text/language"
)

// languages are those of the pages. The first is for a visitor who reads none of them.
var languages = []string{"en", "zh-Hans", "zh-Hant", "es", "pt", "fr", "de", "ru", "ja", "id", "hi", "ar"}

// Each file holds the words of one topic: by key, and then by language.
//
//go:embed words/*.json
var wordFiles embed.FS

var words = sync.OnceValue(func() map[string]map[string]string {
	all := map[string]map[string]string{}
	names, _ := fs.Glob(wordFiles, "words/*.json")
	for _, name := range names {
		text, _ := wordFiles.ReadFile(name)
		if err := json.Unmarshal(text, &all); err != nil {
			panic(name + ": " + err.Error())
		}
	}
	return all
})

// say returns the words for a key, or "" for no key.
func say(key, in string) string { return cmp.Or(words()[key][in], words()[key][languages[0]]) }

// maxAcceptLanguage is more than any browser sends.
const maxAcceptLanguage = 200

// languageFor picks the first language of an Accept-Language header that the pages have. A language.Matcher would also
// guess that the readers of one language want a neighbour's, which many of them do not.
func languageFor(accepted []byte) string {
	tags, _, _ := language.ParseAcceptLanguage(string(accepted[:min(len(accepted), maxAcceptLanguage)]))
	for _, tag := range tags {
		base, _ := tag.Base()
		script, _ := tag.Script()
		for _, name := range []string{base.String(), base.String() + "-" + script.String()} {
			if slices.Contains(languages, name) {
				return name
			}
		}
	}
	return languages[0]
}
