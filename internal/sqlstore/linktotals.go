package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/link"
)

// LinkTotals counts the links of a workspace that are not deleted, and their clicks.
func (s *Store) LinkTotals(ctx context.Context, workspace int64) (links, clicks int64, err error) {
	var totals struct{ Links, Clicks int64 }
	err = s.read(ctx).Raw("SELECT count(*) AS links, coalesce(sum(clicks), 0) AS clicks FROM links WHERE workspace_id = ? AND shelf < ?",
		workspace, int(link.Bin)).Scan(&totals).Error
	return totals.Links, totals.Clicks, err
}
