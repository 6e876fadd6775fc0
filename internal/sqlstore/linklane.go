package sqlstore

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// lane is a stretch of an index that holds some of a shelf's links in a query's order.
type lane struct {
	// index lacks the ending that names its order.
	index string
	// column, if there is one, has the value all along the lane.
	column string
	value  any
}

func folderLane(folder int64) lane { return lane{"links_in_folder", "folder_id", folder} }

// laneOf returns the shortest lane that is known to hold all of a query's links.
func laneOf(q link.Query) lane {
	switch {
	case q.Folder != nil:
		return folderLane(*q.Folder)
	case q.CreatedBy != "" && !q.Order.ByClicks():
		return lane{"links_of_creator", "created_by", q.CreatedBy}
	}
	return lane{index: "links"}
}

// detour returns a lane for each folder that is not hidden, and one for the links in none. Together they lead around
// the hidden links, however many those are. It is nil where nothing is hidden or the query has a shorter lane.
func (s *Store) detour(ctx context.Context, q link.Query) ([]lane, error) {
	if len(q.Hidden) == 0 || laneOf(q).column != "" {
		return nil, nil
	}
	var folders []int64
	err := s.read(ctx).Model(&folderRow{}).Where("workspace_id = ? AND id NOT IN ?", q.Workspace, q.Hidden).Pluck("id", &folders).Error
	return convert(append(folders, 0), folderLane), err
}

// along is a query of a lane's links, which its index alone can answer.
func (s *Store) along(ctx context.Context, q link.Query, l lane) *gorm.DB {
	ending := "_by_age"
	if q.Order.ByClicks() {
		ending = "_by_clicks"
	}
	query := s.read(ctx).Table(s.linksBy(l.index+ending)).Where("workspace_id = ? AND shelf = ?", q.Workspace, q.Shelf)
	if l.column != "" {
		query = query.Where(l.column+" = ?", l.value)
	}
	return query
}

// positions returns the next n places in the query's order among some lanes, and how many it read to find them.
func (s *Store) positions(ctx context.Context, q link.Query, lanes []lane, n int) (next []link.Position, read int, err error) {
	for _, l := range lanes {
		some, err := s.positionsAlong(ctx, q, l, n)
		if err != nil {
			return nil, 0, err
		}
		next = append(next, some...)
	}
	slices.SortFunc(next, func(a, b link.Position) int {
		if !q.Order.Ascending() {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID))
	})
	return next[:min(n, len(next))], len(next), nil
}

// positionsAlong returns the next n places of one lane. Ties with the cursor are a query of their own: millions of links
// can tie at 0 clicks, and neither database seeks into them on a combined condition.
func (s *Store) positionsAlong(ctx context.Context, q link.Query, l lane, n int) ([]link.Position, error) {
	column, direction, later := ordering(q.Order)
	places := func() *gorm.DB { return s.along(ctx, q, l).Select(column + " AS `key`, id") }
	var tied, rest []link.Position
	beyond := places()
	if q.After != nil {
		err := places().Where(column+" = ? AND id "+later+" ?", q.After.Key, q.After.ID).Order("id " + direction).Limit(n).Scan(&tied).Error
		if err != nil || len(tied) == n {
			return tied, err
		}
		beyond = beyond.Where(column+" "+later+" ?", q.After.Key)
	}
	err := beyond.Order(column + " " + direction + ", id " + direction).Limit(n - len(tied)).Scan(&rest).Error
	return append(tied, rest...), err
}
