package verdict

import (
	"context"
	"slices"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// shows reports whether an actor may see and undo a mark, whose filters and count tell of the clicks that it covers.
// They must see every link that it names. Unless it keeps to those links, they must also see all that its maker saw.
func (s *Service) shows(ctx context.Context, actor account.Actor, m Mark) (bool, error) {
	if len(actor.Hidden) == 0 {
		return true, nil
	}
	var named []int64
	keepsToLinks := false
	for _, f := range m.View.Filters {
		if f.Dimension != clickstore.ByLink {
			continue
		}
		keepsToLinks = keepsToLinks || !f.Exclude
		for _, value := range f.Values {
			id, _ := strconv.ParseInt(value, 10, 64) // It was checked when the mark was made.
			named = append(named, id)
		}
	}
	if !keepsToLinks && slices.ContainsFunc(actor.Hidden, func(folder int64) bool { return !slices.Contains(m.View.Hidden, folder) }) {
		return false, nil
	}
	hidden, err := s.Stats.HiddenLinks(ctx, actor, named)
	return len(hidden) == 0, err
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
