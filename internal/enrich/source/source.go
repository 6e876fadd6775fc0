// Package source names where a click came from, so that a service's hosts and its app are one row of a report.
//
// A source is not stored. It is worked out from a click's referrer and app, so a name that is added here also applies
// to the clicks that came before.
package source

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	// endings may follow a brand that has a site in many countries.
	endings = `com|[a-z][a-z]|com?[.][a-z][a-z]`
	// editions are the subdomains under which any site shows the same pages, or sends its readers on.
	editions = `m|mobile|amp|l|lm|www[0-9]*`
)

var (
	brandWithEnding = regexp.MustCompile(`(?s)^(.+?[.])(?:` + endings + `)$`)
	edition         = regexp.MustCompile(`(?s)^(?:` + editions + `)[.](.+[.].+)$`)
)

type site struct{ name, kind string }

// sites is the table by host.
var sites = func() map[string]site {
	byHost := map[string]site{}
	for kind, names := range table {
		for name, hosts := range names {
			for host := range strings.FieldsSeq(hosts) {
				byHost[host] = site{name, kind}
			}
		}
	}
	return byHost
}()

// Of returns the source of a click: the name of its referrer, or else that host, or with no referrer the app whose
// browser was used. It is empty for a direct visit.
func Of(referrer, app string) string {
	if referrer == "" {
		return app
	}
	if s, _, known := find(referrer); known {
		return s.name
	}
	if parts := edition.FindStringSubmatch(referrer); parts != nil {
		referrer = parts[1]
	}
	// A database looks up whatever is left of a host, and the two must agree even on one that ends in a dot.
	return cmp.Or(sites[referrer].name, referrer)
}

// find returns the site that matches most of a host, and the labels that come before it.
func find(host string) (s site, subdomain string, known bool) {
	for rest, more := host, true; more; _, rest, more = strings.Cut(rest, ".") {
		s, known = sites[rest]
		if parts := brandWithEnding.FindStringSubmatch(rest); !known && parts != nil {
			s, known = sites[parts[1]]
		}
		if known && !strings.HasSuffix(rest, ".") {
			return s, strings.TrimSuffix(host[:len(host)-len(rest)], "."), true
		}
	}
	return site{}, "", false
}

// Rules are what Of does to a referrer, in a form that a database can apply. None of the texts holds a quote or a
// backslash.
type Rules struct {
	// Pattern is in RE2's syntax. Where it matches a host, its three groups joined are the host's site.
	Pattern string
	// Names holds the name of each of Sites. Any other site is its own name.
	Sites, Names []string
}

// AsRules returns the rules, which are the same on every call.
func AsRules() Rules {
	rules := Rules{Sites: slices.Sorted(maps.Keys(sites))}
	var hosts, brands []string
	for _, host := range rules.Sites {
		rules.Names = append(rules.Names, sites[host].name)
		if literal := strings.ReplaceAll(host, ".", "[.]"); strings.HasSuffix(host, ".") {
			brands = append(brands, literal)
		} else {
			hosts = append(hosts, literal)
		}
	}
	known := "(" + strings.Join(hosts, "|") + ")|(" + strings.Join(brands, "|") + ")(?:" + endings + ")"
	rules.Pattern = "(?s)^(?:(?:.*?[.])??(?:" + known + ")|(?:" + editions + ")[.](.+[.].+))$"
	return rules
}
