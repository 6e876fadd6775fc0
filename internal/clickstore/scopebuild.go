package clickstore

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// scopeDays is the most days of a scope that are rolled up together. Their other clicks are scanned too.
const scopeDays = 32

// BuildScope rolls up a few of the days on which a scope has no present rollup, the newest first and none before from.
// It leaves out the days that Rebuild has not caught up with, and returns how many it took, which is 0 when none is left.
// A day that has only gained conversions also waits until it has been quiet for some time.
func (s *Store) BuildScope(ctx context.Context, scope Scope, from time.Time, quiet time.Duration) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	days, err := s.days(ctx, fmt.Sprintf("workspace = %d AND day >= %d", scope.Workspace, DayNumber(from)), false)
	if err != nil {
		return 0, err
	}
	key := scope.Key()
	scoped, err := s.daysOfScopes(ctx, days, []int64{key})
	if err != nil {
		return 0, err
	}
	var stale []StaleDay
	for _, d := range slices.Backward(scoped[key]) {
		day := d.stale()
		// Earnings are made from credits.
		day.Conversions = day.Conversions && d.credits != noBuild
		if d.steady && !day.Writing && (day.Clicks || (day.Conversions && day.Quiet >= quiet)) && len(stale) < scopeDays {
			stale = append(stale, day)
		}
	}
	if len(stale) == 0 {
		return 0, nil
	}
	if stale, err = s.scopePortion(ctx, scope, stale); err != nil {
		return 0, err
	}
	b := s.newBuilder(scope, stale)
	b.unrepeated = slices.DeleteFunc(slices.Clone(b.clicks), func(day StaleDay) bool { return !findDay(days, DayNumber(day.Start)).unrepeated })
	if credited, _ := partition(days, func(d dayState) bool { return d.credits != noBuild }); len(credited) > 0 {
		b.credits = inCredits(credited)
	}
	return len(stale), b.run(ctx)
}

// scopePortion returns as many of the first days as make one build. Only the clicks in the scope take memory.
func (s *Store) scopePortion(ctx context.Context, scope Scope, days []StaleDay) ([]StaleDay, error) {
	b := s.newBuilder(scope, days)
	narrowing, err := b.narrowing(scope, "")
	if err != nil || len(b.clicks) == 0 {
		return days, err
	}
	rows, err := s.countRows(ctx, "clicks", allOf(append([]string{onStaleDays(b.clicks)}, narrowing...)...))
	return portion(days, rows, rebuildRows), err
}

// ScopeSizes returns the rows of rollups of each scope that has any build in use.
func (s *Store) ScopeSizes(ctx context.Context) (map[int64]int64, error) {
	sql := fill(`
		SELECT scope, CAST(sum(stored) AS BIGINT) AS size
		FROM (
			SELECT scope, count(*) AS stored, 0 AS in_use FROM scoped_slots GROUP BY scope
			UNION ALL
			SELECT scope, count(*) AS stored, 0 AS in_use FROM scoped_rollups GROUP BY scope
			UNION ALL
			SELECT scope, count(*) AS stored, 0 AS in_use FROM scoped_earnings GROUP BY scope
			UNION ALL
			SELECT scope, count(*) AS stored, 1 AS in_use FROM builds WHERE scope <> 0 AND valid_at <> 0 GROUP BY scope
		) AS tables
		GROUP BY scope
		HAVING max(in_use) = 1`, nil)
	sizes := map[int64]int64{}
	return sizes, s.engine.Query(ctx, sql, nil, func(row Row) error {
		var key, size int64
		err := row.Scan(&key, &size)
		sizes[key] = size
		return err
	})
}

// Evict forgets scopes. No new answer reads their builds, which are outdated from now on.
func (s *Store) Evict(ctx context.Context, keys []int64) error {
	for some := range slices.Chunk(keys, eraseAtOnce) {
		if err := s.engine.Delete(ctx, []string{"builds"}, among("scope", some)+" AND scope <> 0 AND valid_at <> 0", nil); err != nil {
			return err
		}
		if err := s.engine.Delete(ctx, []string{"scopes"}, among("scope", some), nil); err != nil {
			return err
		}
	}
	return nil
}
