package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
)

// ByRevenue ranks groups by what their revenue is worth at the grouping's rates.
const ByRevenue Measure = "revenue"

// topEarners ranks in Go, whose arithmetic is exact and the same for both databases. It reads every group that has
// revenue, and enough of the others to fill the list.
func topEarners[K cmp.Ordered](ctx context.Context, r *report, g Grouping, where string, name func(K) string) ([]Group, error) {
	type ranked struct {
		key K
		Counts
		standing *big.Rat
	}
	var rows []ranked
	var revenues []map[string]int64
	seen := map[K]bool{}
	collect := func(key K, c Counts) {
		// A group can gain or lose its revenue between the two queries.
		if !seen[key] {
			seen[key], rows, revenues = true, append(rows, ranked{key: key, Counts: c}), append(revenues, c.Revenue)
		}
	}
	limit := max(g.Limit, 0)
	if err := sum(ctx, r, allOf(where, "total_revenue <> ''"), "", collect); err != nil {
		return nil, err
	}
	if err := sum(ctx, r, allOf(where, "total_revenue = ''"), fmt.Sprintf("ORDER BY total_clicks DESC, group_key LIMIT %d", limit), collect); err != nil {
		return nil, err
	}
	for i, standing := range g.Rates.Standings(revenues) {
		rows[i].standing = standing
	}
	slices.SortFunc(rows, func(a, b ranked) int {
		return cmp.Or(b.standing.Cmp(a.standing), cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(a.key, b.key))
	})
	var groups []Group
	for _, row := range rows[:min(len(rows), limit)] {
		groups = append(groups, Group{Value: name(row.key), Counts: row.Counts})
	}
	return groups, nil
}
