package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/link"
)

// LinkTotals counts the links of a workspace that are neither deleted nor in a hidden folder, and their clicks.
func (s *Store) LinkTotals(ctx context.Context, workspace int64, hidden []int64) (links, clicks int64, err error) {
	var totals struct{ Links, Clicks int64 }
	query := s.read(ctx).Table("links").Where("workspace_id = ? AND shelf < ?", workspace, int(link.Bin))
	err = outside(query, hidden).Select("count(*) AS links, coalesce(sum(clicks), 0) AS clicks").Scan(&totals).Error
	return totals.Links, totals.Clicks, err
}
