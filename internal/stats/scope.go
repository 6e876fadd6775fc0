package stats

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// withinScope keeps a query to what the actor may see: no hidden folder, and nothing beyond a shared report.
func (s *Service) withinScope(ctx context.Context, q clickstore.Query, actor account.Actor) (clickstore.Query, error) {
	scope := actor.Report
	if scope != nil && scope.View != 0 {
		// The view may filter on what its readers cannot, such as a tag. Its filters are not theirs to know.
		q, err := s.narrow(ctx, q, account.Actor{Workspace: actor.Workspace, Hidden: actor.Hidden}, scope.Filters)
		if kind := fault.KindOf(err); kind == fault.NotFound || kind == fault.Invalid {
			err = fault.New(fault.Forbidden, "forbidden", "This report is of something that no longer exists.")
		}
		return q, err
	}
	q, err := s.withoutHidden(ctx, q, actor)
	if err != nil || scope == nil || scope.Whole {
		return q, err
	}
	set := clickstore.LinkSet{IDs: []int64{scope.Link}}
	if scope.Tag != "" {
		set.IDs, err = s.links.LinkIDsTagged(ctx, actor.Workspace, []string{scope.Tag})
	}
	q.Links = append(q.Links, set)
	return q, err
}

// readable returns the test of whether the actor may know of a link.
func (s *Service) readable(ctx context.Context, actor account.Actor) (func(*link.Link) bool, error) {
	scope := actor.Report
	switch {
	case scope == nil || scope.Whole:
		return func(l *link.Link) bool { return l.VisibleTo(actor) }, nil
	case scope.View == 0:
		return func(l *link.Link) bool {
			return l.VisibleTo(actor) && (l.ID == scope.Link || slices.Contains(l.Tags, scope.Tag))
		}, nil
	}
	q, err := s.withinScope(ctx, clickstore.Query{}, actor)
	return func(l *link.Link) bool {
		return l.VisibleTo(actor) && !slices.ContainsFunc(q.Links, func(set clickstore.LinkSet) bool { return slices.Contains(set.IDs, l.ID) == set.Exclude })
	}, err
}
