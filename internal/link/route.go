package link

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// State is how a link answers at some time.
type State int

// The states. A Missing link is deleted, taken down or not yet started, and answers as an unknown one.
const (
	Live State = iota
	Missing
	Expired
)

// State returns how the link answers. Whether a click is left under its limit is for the store to say.
func (l *Link) State(now time.Time) State {
	switch {
	case l.TakenDown || !l.DeletedAt.IsZero() || now.Before(l.StartsAt):
		return Missing
	case !l.ExpiresAt.IsZero() && !now.Before(l.ExpiresAt):
		return Expired
	default:
		return Live
	}
}

// Visitor is what rules and variants can know of a visit. Values are spelled as in the statistics.
type Visitor struct {
	Country string
	Region  string
	Device  string
	OS      string
	// App is the app whose built-in browser made the visit, if one did.
	App string
	// Language is the first that the browser asks for, such as de-AT.
	Language string
	// Query is the raw query string.
	Query string
	Time  time.Time
	// Identity keeps a visitor with one variant. The redirector joins the address and the agent.
	Identity string
}

// anyApp is the condition that every in-app browser meets.
const anyApp = "any"

// Target is where a visitor goes, and which rule or variant chose it.
type Target struct {
	URL     string
	Rule    string
	Variant string
}

// Route applies the first rule that the visitor meets, or else picks a variant, or else gives the link's own URL,
// or its fallback while that is broken.
func (l *Link) Route(v Visitor) Target {
	for i := range l.Rules {
		if rule := &l.Rules[i]; rule.metBy(&v) {
			return Target{URL: l.inherit(rule.URL), Rule: rule.Name}
		}
	}
	total := 0
	for _, variant := range l.Variants {
		total += variant.Weight
	}
	if total > 0 {
		// The hash puts each visitor at a fixed point between 0 and 1, which is scaled to the total weight. With a
		// remainder in its place, any change of the weights would send most visitors to another variant.
		draw := int(xxh3.HashStringSeed(v.Identity, uint64(l.ID)) >> 32 * uint64(total) >> 32)
		for _, variant := range l.Variants {
			if draw -= variant.Weight; draw < 0 {
				return Target{URL: l.inherit(variant.URL), Variant: variant.Name}
			}
		}
	}
	if l.Diverted() {
		return Target{URL: l.FallbackURL, Rule: BrokenRule}
	}
	return Target{URL: l.URL}
}

func (r *Rule) metBy(v *Visitor) bool {
	return allows(r.Countries, v.Country) && allows(r.Regions, v.Region) && allows(r.Devices, v.Device) && allows(r.Systems, v.OS) &&
		speaks(r.Languages, v.Language) && (allows(r.Apps, v.App) || v.App != "" && allows(r.Apps, anyApp)) &&
		(r.From == nil || !v.Time.Before(*r.From)) && (r.Until == nil || v.Time.Before(*r.Until)) &&
		carries(v.Query, r.Query)
}

func allows(values []string, value string) bool {
	return len(values) == 0 || slices.ContainsFunc(values, func(allowed string) bool { return strings.EqualFold(allowed, value) })
}

func carries(query string, params []Param) bool {
	if len(params) == 0 {
		return true
	}
	values, _ := url.ParseQuery(query) // It keeps every pair that it can read.
	return !slices.ContainsFunc(params, func(p Param) bool {
		return !values.Has(p.Key) || (p.Value != "" && !slices.Contains(values[p.Key], p.Value))
	})
}
