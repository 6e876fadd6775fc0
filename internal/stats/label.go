package stats

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
)

// labelledApart reports whether the store cannot search a dimension, since people know its values by other text.
func labelledApart(d clickstore.Dimension) bool {
	return d == clickstore.ByLink || d == clickstore.ByTag || d == ByFolder || d == clickstore.ByDomain || d == "country" || d == "language"
}

// label names rows for people, and replaces a domain's id with its host.
func (s *Service) label(ctx context.Context, workspace int64, by clickstore.Dimension, rows []Row) error {
	if by == ByFolder {
		return s.labelFolders(ctx, workspace, rows)
	}
	if by != clickstore.ByLink && by != clickstore.ByDomain {
		for i := range rows {
			rows[i].Label = labelOf(by, rows[i].Value)
		}
		return nil
	}
	list, err := s.links.DomainsEverUsed(ctx, workspace)
	if err != nil {
		return err
	}
	domains := make(map[string]link.Domain, len(list))
	for _, d := range list {
		domains[decimal(d.ID)] = d
	}
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = row.Value
	}
	if by == clickstore.ByDomain {
		for i, id := range values {
			host := cmp.Or(s.base.HostOf(domains[id]), id)
			rows[i].Value, rows[i].Label = host, host
		}
		return nil
	}
	links, err := s.linksNamed(ctx, values)
	for i, id := range values {
		// A link may be purged between counting and labelling.
		rows[i].Label = "Erased link"
		if l := links[id]; l != nil {
			rows[i].Label, rows[i].Title = s.base.ShortURL(domains[decimal(l.Domain)], l.Slug), l.Title
		}
	}
	return err
}

// labelOf returns the English name of an attribute's value.
func labelOf(d clickstore.Dimension, value string) string {
	if value == "" {
		return emptyLabel(d)
	}
	switch d {
	case "country":
		if region, err := language.ParseRegion(value); err == nil {
			return cmp.Or(display.English.Regions().Name(region), value)
		}
	case "language":
		if tag, err := language.Parse(value); err == nil {
			return cmp.Or(display.English.Tags().Name(tag), value)
		}
	case "region", "city":
		return cmp.Or(value[strings.LastIndex(value, "/")+1:], value)
	}
	return value
}

func emptyLabel(d clickstore.Dimension) string {
	switch {
	case d == "referrer", d == clickstore.BySource:
		return "Direct"
	case strings.HasPrefix(string(d), "utm_"), d == "app", d == "rule", d == "variant", d == "bot", d == "bot_reason":
		return "None"
	default:
		return "Unknown"
	}
}
