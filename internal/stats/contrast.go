package stats

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// DimensionsFor returns the dimensions that an actor may filter and group by.
func DimensionsFor(actor account.Actor) []clickstore.Dimension {
	return slices.DeleteFunc(Dimensions(), func(d clickstore.Dimension) bool { return !visible(actor, d) })
}

// Contrast returns the top values on each side of a comparison, in no order. Unlike Breakdown, it finds a value that
// has vanished however many others remain. A value that is beyond the grouping's limit on one side counts as zero there.
func (s *Service) Contrast(ctx context.Context, req Request, g clickstore.Grouping) ([]Row, error) {
	return answer(ctx, s, req, func(ctx context.Context, v *view) ([]Row, error) {
		side := *v
		side.compared = nil
		rows, err := s.breakdown(ctx, &side, g)
		if err != nil {
			return nil, err
		}
		index := make(map[string]int, len(rows))
		for i := range rows {
			rows[i].Compared, index[rows[i].Value] = &clickstore.Counts{}, i
		}
		if v.compared == nil || !v.compared.From.Before(v.compared.To) {
			return rows, nil
		}
		side.query = *v.compared
		others, err := s.breakdown(ctx, &side, g)
		for _, other := range others {
			if i, both := index[other.Value]; both {
				*rows[i].Compared = other.Counts
			} else {
				rows = append(rows, Row{Value: other.Value, Label: other.Label, Title: other.Title, Compared: &other.Counts})
			}
		}
		return rows, err
	})
}
