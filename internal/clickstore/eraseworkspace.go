package clickstore

import (
	"context"
	"fmt"
	"slices"
)

// eraseDaysAtOnce keeps each deletion of a large workspace short, since collectors may wait for it.
const eraseDaysAtOnce = 31

// EraseWorkspace removes a workspace's clicks, conversions and scopes. Its rollups go out of date, and upkeep sweeps them.
func (s *Store) EraseWorkspace(ctx context.Context, workspace int64) error {
	owned := fmt.Sprintf("workspace = %d", workspace)
	days, err := s.numbers(ctx, fill(`
		SELECT DISTINCT day
		FROM (SELECT day FROM clicks WHERE {owned} UNION ALL SELECT day FROM conversions WHERE {owned}) AS to_erase
		ORDER BY day`, with{"owned": owned}))
	if err != nil {
		return err
	}
	for some := range slices.Chunk(days, eraseDaysAtOnce) {
		if err := s.erase(ctx, owned+" AND "+among("day", some)); err != nil {
			return err
		}
	}
	scopes, err := s.numbers(ctx, "SELECT DISTINCT scope FROM scopes WHERE "+owned)
	if err != nil {
		return err
	}
	return s.Evict(ctx, scopes)
}

// numbers runs a query of one column.
func (s *Store) numbers(ctx context.Context, sql string) (all []int64, err error) {
	err = s.engine.Query(ctx, sql, nil, func(row Row) error {
		all = append(all, 0)
		return row.Scan(&all[len(all)-1])
	})
	return all, err
}
