package verdict

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// shows reports whether an actor may see and undo a mark, whose filters and count tell of the clicks that it covers.
// They must see every link that it names. Unless it keeps to those links, they must also see all that its maker saw.
func (s *Service) shows(ctx context.Context, actor account.Actor, m Mark) (bool, error) {
	keepsToLinks := slices.ContainsFunc(m.View.Filters, func(f clickstore.Filter) bool { return f.Dimension == clickstore.ByLink && !f.Exclude })
	makerSawMore := slices.ContainsFunc(actor.Hidden, func(folder int64) bool { return !slices.Contains(m.View.Hidden, folder) })
	if makerSawMore && !keepsToLinks {
		return false, nil
	}
	hidden, err := s.Stats.NameHidden(ctx, actor, m.View.Filters)
	return !hidden, err
}

// shown keeps the marks that an actor may see.
func (s *Service) shown(ctx context.Context, actor account.Actor, marks []Mark) ([]Mark, error) {
	var kept []Mark
	for _, m := range marks {
		shows, err := s.shows(ctx, actor, m)
		if err != nil {
			return nil, err
		}
		if shows {
			kept = append(kept, m)
		}
	}
	return kept, nil
}
