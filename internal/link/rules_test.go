package link

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryRuleGetsANameOfItsOwn(t *testing.T) {
	long := strings.Repeat("春", maxNameLength)
	for _, c := range []struct{ given, want []string }{
		{[]string{"", ""}, []string{"Rule 1", "Rule 2"}},
		{[]string{"Rule 2", ""}, []string{"Rule 2", "Rule 3"}},
		{[]string{"", "Rule 1", ""}, []string{"Rule 2", "Rule 1", "Rule 3"}},
		{[]string{"Sale", " Sale ", "Sale (2)"}, []string{"Sale", "Sale (3)", "Sale (2)"}},
		{[]string{FallbackRule}, []string{"expired (2)"}},
		{[]string{long, long}, []string{long, strings.Repeat("春", maxNameLength-4) + " (2)"}},
	} {
		var rules []Rule
		for _, name := range c.given {
			rules = append(rules, Rule{Name: name, URL: "e.com", Devices: []string{"mobile"}})
		}
		// Saving the result again must change no name, or a rule's statistics would be split.
		for range 2 {
			var err error
			if rules, err = testPolicy().cleanRules(rules); err != nil {
				t.Fatal(err)
			}
			var names []string
			for _, r := range rules {
				names = append(names, r.Name)
			}
			if !slices.Equal(names, c.want) {
				t.Errorf("%q became %q, want %q", c.given, names, c.want)
			}
		}
	}
}

func TestARuleWhoseConditionsAreAllEmptyIsRefused(t *testing.T) {
	for _, rule := range []Rule{{URL: "e.com", Countries: []string{}, Query: []Param{}}, {URL: "e.com", From: &time.Time{}}} {
		if _, err := testPolicy().cleanRules([]Rule{rule}); err == nil || !strings.Contains(err.Error(), "no condition") {
			t.Errorf("%+v gave the error %v", rule, err)
		}
	}
}

func TestALanguageMatchesHoweverTheBrowserSpellsIt(t *testing.T) {
	for rule, visitors := range map[string]struct{ met, missed string }{
		"zh":      {"zh zh-CN zh-Hant-TW", "ja"},
		"zh-CN":   {"zh-cn zh-Hans-CN zh-Hans", "zh zh-TW zh-Hant-TW zh-Hant zh-Hans-SG"},
		"zh-TW":   {"zh-TW zh-Hant-TW zh-Hant", "zh zh-CN zh-Hans-CN zh-HK zh-Hant-HK"},
		"zh-Hant": {"zh-TW zh-HK zh-Hant-MO", "zh zh-CN zh-Hans-HK"},
		"nb":      {"nb-NO no no-NO", "nn da sv"},
		"no":      {"no nb nb-NO", "da"},
		"he":      {"iw iw-IL he-IL", "yi"},
		"fil":     {"tl fil-PH", "en-PH"},
		"en":      {"en-GB EN-us", "und * x-private de !"},
		"pt-BR":   {"pt-BR pt-Latn-BR", "pt pt-PT"},
		"es-419":  {"es-419 es-MX", "es es-ES"},
		"de-1996": {"de-CH-1996", "de de-CH"},
		"und":     {"und", "en de"},
	} {
		for want, tags := range map[bool][]string{true: strings.Fields(visitors.met), false: append(strings.Fields(visitors.missed), "")} {
			for _, tag := range tags {
				if speaks([]string{rule}, tag) != want {
					t.Errorf("a rule for %s is met by %q: want %v", rule, tag, want)
				}
			}
		}
	}
}
