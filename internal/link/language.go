package link

import (
	"slices"

	"golang.org/x/text/language"
)

// speaks reports whether a visitor's language is one of a rule's, or the rule has none.
func speaks(wanted []string, spoken string) bool {
	if allows(wanted, spoken) {
		return true
	}
	// language.All gives one spelling to the codes of one language, such as nb and no, or iw and he.
	visitor, err := language.All.Parse(spoken)
	return err == nil && slices.ContainsFunc(wanted, func(text string) bool {
		rule, err := language.All.Parse(text)
		return err == nil && covers(rule, visitor)
	})
}

// covers reports whether a visitor's tag has every part that a rule's tag names, whatever else it has: zh-CN covers
// zh-Hans-CN. A language.Matcher would not do, since it also offers the nearest other language.
func covers(rule, visitor language.Tag) bool {
	wantedBase, wantedScript, wantedRegion := rule.Raw()
	base, script, region := visitor.Raw()
	if script == (language.Script{}) {
		// Browsers mostly leave the script out: zh-TW is written in Hant.
		script, _ = visitor.Script()
	} else if region == (language.Region{}) {
		// Others name the script in place of the region: zh-Hant stands for zh-TW.
		region, _ = visitor.Region()
	}
	return base == wantedBase &&
		(wantedScript == language.Script{} || wantedScript == script) &&
		(wantedRegion == language.Region{} || wantedRegion.Contains(region)) &&
		!slices.ContainsFunc(rule.Variants(), func(v language.Variant) bool { return !slices.Contains(visitor.Variants(), v) })
}
