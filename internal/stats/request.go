package stats

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// MaxFilterValues is how many values one filter may have.
	MaxFilterValues = 200
	// maxFilterBytes bounds all the values of a request together, and so the SQL that they become.
	maxFilterBytes = 64 << 10
)

// Request is a question as its asker words it. The zero value of each field but Actor is its default.
type Request struct {
	Actor account.Actor
	// From and To are dates, both included, or instants. Zone is an IANA name.
	From, To, Zone string
	Traffic        clickstore.Traffic
	// Filters may be on any dimension. A link is named by its id, slug or short URL, and a domain by its host.
	Filters []clickstore.Filter
	// Omit names the measures that a series or a breakdown need not count.
	Omit clickstore.Omitted
	// Recurring is true for a view that is likely to be asked for again. If it is slow, it is then rolled up.
	Recurring bool

	// Compare or Versus asks for a second set of numbers beside the first. Versus describes a segment of the same
	// period: its filters take the place of those that Filters has on the same dimensions.
	Compare Baseline
	Versus  []clickstore.Filter
	// CompareFrom and CompareTo are the bounds of the baseline ChosenRange, written like From and To. They imply it.
	CompareFrom, CompareTo string
}

// Location returns the zone that the request names.
func (r Request) Location() (*time.Location, error) { return loadZone(r.Zone) }

// Dimensions returns all that can be filtered and grouped by.
func Dimensions() []clickstore.Dimension {
	all := []clickstore.Dimension{clickstore.ByLink, clickstore.ByTag, clickstore.ByDomain}
	for _, attribute := range clickstore.Attributes {
		all = append(all, attribute.Name)
	}
	return append(all, clickstore.BySource)
}

// Filterable returns the dimensions of clicks, the event and the folder. Rows by those two do not add up to the clicks.
func Filterable() []clickstore.Dimension { return append(Dimensions(), clickstore.ByEvent, ByFolder) }

// visible reports whether the actor may filter and group by a dimension. Tags, folders and destinations are the workspace's
// own business, and a destination may be behind a password, so a shared report has none of them.
func visible(actor account.Actor, d clickstore.Dimension) bool {
	return actor.Report == nil || (d != clickstore.ByTag && d != ByFolder && d != "destination")
}

func checkDimension(actor account.Actor, field string, d clickstore.Dimension) error {
	if !slices.Contains(Filterable(), d) {
		var names []string
		for _, known := range Filterable() {
			names = append(names, string(known))
		}
		return &fault.Error{
			Kind: fault.Invalid, Code: "unknown_dimension", Field: field,
			Message: quoted(string(d)) + " is not a dimension. The dimensions are " + strings.Join(names, ", ") + ".",
		}
	}
	if !visible(actor, d) {
		return fault.New(fault.Forbidden, "forbidden", "A shared report does not show the dimension %s.", d)
	}
	return nil
}

func quoted(text string) string { return fmt.Sprintf("%.60q", text) }

// cleanFilters checks filters, and returns them with their values spelled as the store has them.
func cleanFilters(actor account.Actor, filters []clickstore.Filter) ([]clickstore.Filter, error) {
	cleaned, size := slices.Clone(filters), 0
	for i, f := range filters {
		name := string(f.Dimension)
		if err := checkDimension(actor, name, f.Dimension); err != nil {
			return nil, err
		}
		if len(f.Values) > MaxFilterValues {
			return nil, fault.BadField(name, "The filter on %s has %d values. The limit is %d.", name, len(f.Values), MaxFilterValues)
		}
		cleaned[i].Values = make([]string, len(f.Values))
		for j, value := range f.Values {
			if size += len(value); size > maxFilterBytes {
				return nil, fault.BadField(name, "With %s, the filters' values pass the limit of %d KB.", name, maxFilterBytes>>10)
			}
			var err error
			if cleaned[i].Values[j], err = cleanValue(f.Dimension, value); err != nil {
				return nil, err
			}
		}
	}
	return cleaned, nil
}

// cleanValue refuses a value that no click can have, since an answer of zero would hide the mistake.
func cleanValue(d clickstore.Dimension, value string) (string, error) {
	if err := checkText(string(d), value); err != nil || value == "" {
		return value, err
	}
	oneOf := func(choices ...string) (string, error) {
		if lower := strings.ToLower(value); slices.Contains(choices, lower) {
			return lower, nil
		}
		return "", fault.BadField(string(d), "%s must be one of %s, not %s.", d, strings.Join(choices, ", "), quoted(value))
	}
	switch d {
	case "device":
		return oneOf("desktop", "mobile", "tablet", "other")
	case clickstore.ByTag:
		return link.CleanTag(value), nil
	case "trigger":
		return oneOf("link", "qr")
	case "country":
		code := strings.ToUpper(value)
		if len(code) != 2 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
			return "", fault.BadField("country", "country must be a two-letter ISO code such as DE, not %s.", quoted(value))
		}
		return code, nil
	default:
		return value, nil
	}
}

func checkText(field, text string) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fault.BadField(field, "%s must be UTF-8 text.", field)
	}
	return nil
}

// versusFilters returns the filters of the request's second segment.
func (r Request) versusFilters() []clickstore.Filter {
	kept := slices.DeleteFunc(slices.Clone(r.Filters), func(f clickstore.Filter) bool {
		return slices.ContainsFunc(r.Versus, func(v clickstore.Filter) bool { return v.Dimension == f.Dimension })
	})
	return append(kept, r.Versus...)
}
