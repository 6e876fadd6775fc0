package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Limits on what a redirector tries for each visit.
const (
	MaxRules    = 50
	MaxVariants = 10

	maxNameLength  = 60
	maxValueLength = 200
	maxWeight      = 10_000
)

var devices = []string{"desktop", "mobile", "tablet", "other"}

func (p Policy) cleanRules(given []Rule) ([]Rule, error) {
	if len(given) > MaxRules {
		return nil, fault.BadField("rules", "A link can have %d rules at most.", MaxRules)
	}
	var rules []Rule
	for i, r := range given {
		err := cmp.Or(
			clean(&r.URL, &r.URL, func(url string) (string, error) { return p.Destination("rules", url) }),
			cleanName(&r.Name, ""),
			cleanValues(&r.Countries, "an ISO country code such as DE", country),
			cleanValues(&r.Regions, "a region such as GB/England", region),
			cleanValues(&r.Devices, "desktop, mobile, tablet or other", device),
			cleanValues(&r.Systems, "a system such as iOS", func(name string) (string, bool) { return name, name != "" }),
			cleanValues(&r.Apps, "an app such as Instagram, or any", func(name string) (string, bool) { return name, name != "" }),
			cleanValues(&r.Languages, "a language such as de or pt-BR", languageTag),
			cleanRuleTime(&r.From),
			cleanRuleTime(&r.Until),
			r.check(),
		)
		if err != nil {
			return nil, fault.BadField("rules", "Rule %d: %v", i+1, err)
		}
		rules = append(rules, r)
	}
	nameApart(rules)
	return rules, nil
}

// nameApart gives every rule a name of its own, since the statistics know a rule only by its name. The first rule with
// a name keeps it, and a later one gets a number after it. A rule with none is named after its position, or after the
// next number that is free.
func nameApart(rules []Rule) {
	taken := map[string]bool{"": true, FallbackRule: true}
	var clashing []int
	for i, r := range rules {
		if taken[r.Name] {
			clashing = append(clashing, i)
		}
		taken[r.Name] = true
	}
	for _, i := range clashing {
		given, name := rules[i].Name, rules[i].Name
		for n := 1; taken[name]; n++ {
			if given == "" {
				name = fmt.Sprintf("Rule %d", i+n)
			} else {
				number := fmt.Sprintf(" (%d)", n+1)
				name = fmt.Sprintf("%.*s%s", maxNameLength-len(number), given, number)
			}
		}
		rules[i].Name, taken[name] = name, true
	}
}

func (r *Rule) check() error {
	if len(r.Countries)+len(r.Regions)+len(r.Devices)+len(r.Systems)+len(r.Apps)+len(r.Languages)+len(r.Query) == 0 && r.From == nil && r.Until == nil {
		return fault.BadField("rules", "It has no condition, so it would catch every visitor.")
	}
	if r.From != nil && r.Until != nil && !r.Until.After(*r.From) {
		return fault.BadField("rules", "It would end before it starts.")
	}
	return nil
}

func (p Policy) cleanVariants(given []Variant) ([]Variant, error) {
	if len(given) == 1 || len(given) > MaxVariants {
		return nil, fault.BadField("variants", "A test needs from 2 to %d variants.", MaxVariants)
	}
	var variants []Variant
	for i, v := range given {
		err := cmp.Or(
			clean(&v.URL, &v.URL, func(url string) (string, error) { return p.Destination("variants", url) }),
			cleanName(&v.Name, string(rune('A'+i))),
		)
		switch {
		case err != nil:
			return nil, fault.BadField("variants", "Variant %d: %v", i+1, err)
		case v.Weight < 0 || v.Weight > maxWeight:
			return nil, fault.BadField("variants", "Variant %d: The weight must be from 0 to %d.", i+1, maxWeight)
		case slices.ContainsFunc(variants, func(other Variant) bool { return other.Name == v.Name }):
			return nil, fault.BadField("variants", "Two variants are named %q, so their results could not be told apart.", v.Name)
		}
		variants = append(variants, v)
	}
	if len(variants) > 0 && !slices.ContainsFunc(variants, func(v Variant) bool { return v.Weight > 0 }) {
		return nil, fault.BadField("variants", "At least one variant needs a weight above 0.")
	}
	return variants, nil
}

func cleanName(name *string, fallback string) error {
	*name = cmp.Or(strings.TrimSpace(*name), fallback)
	if utf8.RuneCountInString(*name) > maxNameLength || strings.ContainsFunc(*name, unicode.IsControl) {
		return fault.BadField("name", "The name must be one line of %d characters at most.", maxNameLength)
	}
	return nil
}

// cleanValues replaces a condition's values with their usual spelling.
func cleanValues(values *[]string, wanted string, spell func(string) (string, bool)) error {
	var spelled []string
	for _, given := range *values {
		value, ok := spell(strings.TrimSpace(given))
		if !ok || len(value) > maxValueLength {
			return fault.BadField("rules", "%.50q is not %s.", given, wanted)
		}
		spelled = append(spelled, value)
	}
	*values = spelled
	return nil
}

func cleanRuleTime(t **time.Time) error {
	if *t == nil {
		return nil
	}
	cleaned, err := cleanTime("rules")(**t)
	if *t = &cleaned; cleaned.IsZero() {
		// The zero time means none everywhere else. Kept as a condition, it would be one that every visitor meets.
		*t = nil
	}
	return err
}

func country(code string) (string, bool) {
	r, err := language.ParseRegion(code)
	r = r.Canonicalize()
	return r.String(), err == nil && r.IsCountry()
}

func region(path string) (string, bool) {
	code, name, _ := strings.Cut(path, "/")
	code, ok := country(code)
	return code + "/" + name, ok && name != ""
}

func device(name string) (string, bool) {
	name = strings.ToLower(name)
	return name, slices.Contains(devices, name)
}

func languageTag(text string) (string, bool) {
	tag, err := language.Raw.Parse(text)
	return tag.String(), err == nil
}
