package clickstore

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// importedLinks is the rollup that counts by link the clicks that came from files, and all others under 0.
const importedLinks = "imported_link"

// Tally counts the people who clicked a link: here, and in imported logs.
type Tally struct {
	Live, Imported int64
}

// Tallies counts the people since horizon on each link of a workspace that has any click on one of the changed UTC
// days, or before horizon.
func (s *Store) Tallies(ctx context.Context, workspace int64, changed []time.Time, horizon time.Time) (map[int64]Tally, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	days, err := s.days(ctx, fmt.Sprintf("workspace = %d", workspace), false)
	if err != nil {
		return nil, err
	}
	first := DayNumber(horizon)
	numbers := make([]int64, len(changed))
	for i, start := range changed {
		numbers[i] = DayNumber(start)
	}
	slices.Sort(numbers)
	rolled, raw := split(days, func(d dayState) bool {
		_, isChanged := slices.BinarySearch(numbers, d.Number)
		return !isChanged && d.Number >= first
	})
	parts := []string{fmt.Sprintf(`SELECT link AS k, CAST(max(day < %[1]d OR %[2]s) AS BIGINT) AS wanted,
			CAST(count(*) FILTER (WHERE day >= %[1]d AND %[5]s) AS BIGINT) AS people,
			CAST(count(*) FILTER (WHERE day >= %[1]d AND %[5]s AND imported) AS BIGINT) AS from_files
		FROM clicks%[3]s WHERE workspace = %[4]d AND %[6]s GROUP BY k`,
		first, among("day", numbers), s.dialect.Final, workspace, s.dialect.isHuman(), onDays(raw))}
	if len(rolled) > 0 {
		parts = append(parts, fmt.Sprintf(`SELECT number, CAST(0 AS BIGINT),
				CASE WHEN dimension = '%[1]s' THEN human_clicks ELSE 0 END, CASE WHEN dimension = '%[2]s' THEN human_clicks ELSE 0 END
			FROM rollups WHERE workspace = %[3]d AND dimension IN ('%[1]s', '%[2]s') AND %[4]s`,
			ByLink, importedLinks, workspace, inBuilds(rolled)))
	}
	tallies := map[int64]Tally{}
	sql := "SELECT k, CAST(sum(people - from_files) AS BIGINT), CAST(sum(from_files) AS BIGINT) FROM (" + union(parts) + ") AS parts GROUP BY k HAVING max(wanted) = 1"
	return tallies, s.engine.Query(ctx, sql, nil, func(row Row) error {
		var id int64
		var tally Tally
		err := row.Scan(&id, &tally.Live, &tally.Imported)
		tallies[id] = tally
		return err
	})
}

// Usage measures the whole store.
func (s *Store) Usage(ctx context.Context) (Usage, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	usage := Usage{Clicks: map[int64]int64{}}
	days, err := s.days(ctx, "true", false)
	if err != nil {
		return usage, err
	}
	byWorkspace := map[int64][]dayState{}
	for _, d := range days {
		byWorkspace[d.Workspace] = append(byWorkspace[d.Workspace], d)
	}
	for workspace, days := range byWorkspace {
		rolled, raw := split(days, always)
		parts := []string{fmt.Sprintf("SELECT CAST(count(*) AS BIGINT) FROM clicks%s WHERE workspace = %d AND %s", s.dialect.Final, workspace, onDays(raw))}
		if len(rolled) > 0 {
			parts = append(parts, fmt.Sprintf("SELECT CAST(coalesce(sum(clicks), 0) AS BIGINT) FROM slots WHERE workspace = %d AND traffic = 'all' AND %s", workspace, inBuilds(rolled)))
		}
		err := s.engine.Query(ctx, union(parts), nil, func(row Row) error {
			var clicks int64
			err := row.Scan(&clicks)
			if clicks > 0 {
				usage.Clicks[workspace] += clicks
			}
			return err
		})
		if err != nil {
			return usage, err
		}
	}
	usage.Bytes, err = s.engine.Bytes(ctx)
	return usage, err
}
