package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// ByRevenue ranks groups by what their revenue is worth at the grouping's rates.
const ByRevenue Measure = "revenue"

// topEarners ranks in Go, whose arithmetic is exact and the same for both databases. It reads every group that has
// revenue, and enough of the others to fill the list.
func topEarners[K cmp.Ordered](ctx context.Context, r *report, g Grouping, where string, name func(K) string) ([]Group, error) {
	// A group can gain or lose its revenue between the two queries, and then stays as the second found it.
	counts := map[K]Counts{}
	collect := func(key K, c Counts) { counts[key] = c }
	if err := sum(ctx, r, allOf(where, "total_revenue <> ''"), "", collect); err != nil {
		return nil, err
	}
	if err := sum(ctx, r, allOf(where, "total_revenue = ''"), fmt.Sprintf("ORDER BY total_clicks DESC, group_key LIMIT %d", max(g.Limit, 0)), collect); err != nil {
		return nil, err
	}
	return rank(counts, g, name), nil
}

// rank returns the top groups by revenue, conversions or clicks.
func rank[K cmp.Ordered](counts map[K]Counts, g Grouping, name func(K) string) []Group {
	keys := slices.Collect(maps.Keys(counts))
	better := func(K, K) int { return 0 }
	switch g.Sort {
	case ByConversions:
		better = func(a, b K) int { return cmp.Compare(counts[b].Conversions, counts[a].Conversions) }
	case ByRevenue:
		revenues := make([]map[string]int64, len(keys))
		for i, key := range keys {
			revenues[i] = counts[key].Revenue
		}
		standings := make(map[K]*big.Rat, len(keys))
		for i, standing := range g.Rates.Standings(revenues) {
			standings[keys[i]] = standing
		}
		better = func(a, b K) int { return standings[b].Cmp(standings[a]) }
	}
	slices.SortFunc(keys, func(a, b K) int {
		return cmp.Or(better(a, b), cmp.Compare(counts[b].Clicks, counts[a].Clicks), cmp.Compare(a, b))
	})
	var groups []Group
	for _, key := range keys[:min(len(keys), max(g.Limit, 0))] {
		groups = append(groups, Group{Value: name(key), Counts: counts[key]})
	}
	return groups
}
