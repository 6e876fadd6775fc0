package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// view is a request once it has been checked and put in the store's terms.
type view struct {
	actor  account.Actor
	now    time.Time
	period Period
	query  clickstore.Query

	// compared is nil unless the request asks for a comparison. It may span no time at all.
	compared *clickstore.Query
	// shift takes an instant of query to its counterpart in compared.
	shift func(time.Time) time.Time
}

func (s *Service) open(ctx context.Context, req Request) (*view, error) {
	if err := req.Actor.Require(account.Readers); err != nil {
		return nil, err
	}
	v := &view{actor: req.Actor, now: time.Now()}
	var err error
	if v.period, err = parsePeriod(req.From, req.To, req.Zone, v.now); err != nil {
		return nil, err
	}
	all := clickstore.Query{Workspace: req.Actor.Workspace, From: v.period.From.UTC(), To: v.period.To.UTC(), Traffic: cmp.Or(req.Traffic, clickstore.Human)}
	all.Omit = req.Omit
	if !slices.Contains([]clickstore.Traffic{clickstore.Human, clickstore.Bots, clickstore.All}, all.Traffic) {
		return nil, fault.BadField("traffic", "traffic must be human, bot or all, not %.60q.", req.Traffic)
	}
	if v.query, err = s.narrow(ctx, all, req.Actor, req.Filters); err != nil {
		return nil, err
	}
	switch {
	case req.ComparesPeriods() && len(req.Versus) > 0:
		return nil, fault.BadField("versus", "Give compare or versus, not both.")
	case req.ComparesPeriods():
		var other Period
		if other, v.shift, err = v.period.baseline(req, v.now); err != nil {
			return nil, err
		}
		v.compared = new(v.query)
		v.compared.From, v.compared.To = other.From.UTC(), other.To.UTC()
	case len(req.Versus) > 0:
		segment, err := s.narrow(ctx, all, req.Actor, req.versusFilters())
		if err != nil {
			return nil, err
		}
		v.compared, v.shift = &segment, func(t time.Time) time.Time { return t }
	}
	return v, nil
}

// narrow adds the actor's scope and the filters to a query. All of them must hold, so no filter can widen the scope.
func (s *Service) narrow(ctx context.Context, q clickstore.Query, actor account.Actor, filters []clickstore.Filter) (clickstore.Query, error) {
	filters, err := cleanFilters(actor, filters)
	if err != nil {
		return q, err
	}
	if q, err = s.withinScope(ctx, q, actor); err != nil {
		return q, err
	}
	for _, f := range filters {
		switch f.Dimension {
		case clickstore.ByLink:
			set := clickstore.LinkSet{Exclude: f.Exclude}
			if set.IDs, err = s.ownLinks(ctx, actor, f.Values); err != nil {
				return q, err
			}
			set.IDs = slices.Compact(slices.Sorted(slices.Values(set.IDs)))
			q.Links = append(q.Links, set)
		case clickstore.ByTag:
			set, err := s.taggedLinks(ctx, actor.Workspace, f)
			if err != nil {
				return q, err
			}
			q.Links = append(q.Links, set)
		case ByFolder:
			set, err := s.filedLinks(ctx, actor, f)
			if err != nil {
				return q, err
			}
			q.Links = append(q.Links, set)
		case clickstore.ByEvent:
			q.Events = append(q.Events, f)
		case clickstore.ByDomain:
			if f.Values, err = s.domainIDs(ctx, actor, f.Values); err != nil {
				return q, err
			}
			q.Filters = append(q.Filters, f)
		default:
			q.Filters = append(q.Filters, f)
		}
	}
	return q, nil
}

// linksNamed returns the links that exist, by their decimal id.
func (s *Service) linksNamed(ctx context.Context, values []string) (map[string]*link.Link, error) {
	var ids []int64
	for _, value := range values {
		if id, err := strconv.ParseInt(value, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	links, err := s.links.LinksByID(ctx, ids)
	named := make(map[string]*link.Link, len(links))
	for _, l := range links {
		named[decimal(l.ID)] = &l
	}
	return named, err
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

// taggedLinks resolves a filter on tags, in which the empty value stands for the links that have none.
func (s *Service) taggedLinks(ctx context.Context, workspace int64, f clickstore.Filter) (clickstore.LinkSet, error) {
	named, err := s.links.LinkIDsTagged(ctx, workspace, f.Values)
	if err != nil || !slices.Contains(f.Values, "") {
		return clickstore.LinkSet{IDs: named, Exclude: f.Exclude}, err
	}
	taggings, err := s.links.Taggings(ctx, workspace)
	others := map[int64]bool{}
	for _, tagged := range taggings {
		others[tagged.Link] = true
	}
	for _, id := range named {
		delete(others, id)
	}
	return clickstore.LinkSet{IDs: slices.Sorted(maps.Keys(others)), Exclude: !f.Exclude}, err
}

func (s *Service) domainIDs(ctx context.Context, actor account.Actor, hosts []string) ([]string, error) {
	domains, err := s.links.DomainsEverUsed(ctx, actor.Workspace)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, host := range hosts {
		at := slices.IndexFunc(domains, func(d link.Domain) bool { return strings.EqualFold(s.base.HostOf(d), host) })
		// For the reader of a report an unknown domain matches nothing, since a refusal would tell which domains exist.
		if at >= 0 {
			ids = append(ids, decimal(domains[at].ID))
		} else if actor.Report == nil {
			return nil, fault.BadField("domain", "domain %.60q is not a domain of this workspace.", host)
		}
	}
	return ids, nil
}
