package link

import (
	"cmp"
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Duplicate makes a new link with another's domain and Settings, its password among them, apart from the fields that were
// sent. The copy has a slug and clicks of its own, no external id or aliases, and is not archived.
func (s *Service) Duplicate(ctx context.Context, actor account.Actor, id int64, f Fields) (Link, error) {
	if err := actor.MayEdit(); err != nil {
		return Link{}, err
	}
	original, err := s.Get(ctx, actor, id)
	if err != nil {
		return Link{}, err
	}
	if original.TakenDown {
		return Link{}, fault.New(fault.Conflict, "taken_down", "The admin has taken this link down, so it cannot be copied.")
	}
	original.Archived, original.Aliases = false, nil
	// The destinations are sent anew, so that a host which has been blocked since is refused.
	f.URL, f.ExpiredURL = cmp.Or(f.URL, &original.URL), cmp.Or(f.ExpiredURL, &original.ExpiredURL)
	f.Rules, f.Variants = cmp.Or(f.Rules, &original.Rules), cmp.Or(f.Variants, &original.Variants)
	if original.OpenApp != (OpenApp{}) {
		f.OpenApp = cmp.Or(f.OpenApp, &original.OpenApp)
	}
	if original.FallbackURL != "" {
		f.FallbackURL = cmp.Or(f.FallbackURL, &original.FallbackURL)
	}
	result, err := s.Create(ctx, actor, Request{Fields: f, AlwaysNew: true, original: &original})
	return result.Link, err
}
