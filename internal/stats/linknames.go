package stats

import (
	"context"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// ownLinks returns the ids of the links that values name by id, slug or short URL, in their order. A number is an id
// before it is a slug. A link that the actor may not see is answered like one that does not exist.
func (s *Service) ownLinks(ctx context.Context, actor account.Actor, values []string) ([]int64, error) {
	byID, err := s.linksNamed(ctx, values)
	if err != nil {
		return nil, err
	}
	readable, err := s.readable(ctx, actor)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(values))
	for i, value := range values {
		if l := byID[value]; l != nil && readable(l) {
			ids[i] = l.ID
		} else if ids[i], err = s.linkAt(ctx, actor, value, readable); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// linkAt finds a link by its short URL, or by its slug on any of the workspace's domains.
func (s *Service) linkAt(ctx context.Context, actor account.Actor, name string, readable func(*link.Link) bool) (int64, error) {
	domains, err := s.links.DomainsEverUsed(ctx, actor.Workspace)
	if err != nil {
		return 0, err
	}
	directory := link.NewDirectory(s.base, domains)
	var addresses []link.Address
	if a, ours := directory.Locate(name); ours && a.Slug != "" {
		addresses = append(addresses, a)
	} else {
		for _, d := range domains {
			addresses = append(addresses, link.Address{Domain: d.ID, Slug: strings.TrimPrefix(name, "/")})
		}
	}
	var found []int64
	var shortURLs []string
	for _, a := range addresses {
		if a.Slug, err = link.CleanSlug(a.Slug); err != nil {
			break
		}
		l, err := s.links.LinkAt(ctx, a)
		if err != nil && fault.KindOf(err) != fault.NotFound {
			return 0, err
		}
		if err == nil && readable(&l) && !slices.Contains(found, l.ID) {
			found, shortURLs = append(found, l.ID), append(shortURLs, directory.ShortURL(a))
		}
	}
	switch len(found) {
	case 0:
		missing := fault.New(fault.NotFound, "not_found", "There is no link with the id, slug or short URL %.100q.", name)
		missing.Field = string(clickstore.ByLink)
		return 0, missing
	case 1:
		return found[0], nil
	default:
		return 0, fault.BadField("link", "The slug %.60q is on several domains. Give one of %s.", name, strings.Join(shortURLs, ", "))
	}
}

// WithLinkIDs returns filters that name their links by id, and so keep their meaning when a slug changes hands.
func (s *Service) WithLinkIDs(ctx context.Context, actor account.Actor, filters []clickstore.Filter) ([]clickstore.Filter, error) {
	filters = slices.Clone(filters)
	for i, f := range filters {
		if f.Dimension != clickstore.ByLink {
			continue
		}
		ids, err := s.ownLinks(ctx, actor, f.Values)
		if err != nil {
			return nil, err
		}
		filters[i].Values = nil
		for _, id := range ids {
			if !slices.Contains(filters[i].Values, decimal(id)) {
				filters[i].Values = append(filters[i].Values, decimal(id))
			}
		}
	}
	return filters, nil
}

// namedLinks returns the ids of the links that the request's filters keep.
func (s *Service) namedLinks(ctx context.Context, req Request) ([]int64, error) {
	var values []string
	for _, f := range req.Filters {
		if f.Dimension == clickstore.ByLink && !f.Exclude {
			values = append(values, f.Values...)
		}
	}
	return s.ownLinks(ctx, req.Actor, values)
}
