package clickstore

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// importedLinks is a dimension that only rollups have: the link of a click that came from a file. For other clicks it
// is 0, which is no link's id.
const importedLinks = "imported_link"

// Tally counts the people who clicked a link: here, and in imported logs.
type Tally struct {
	Live, Imported int64
}

// Tallies counts the clicks by people since horizon, for the links of a workspace whose count may have changed: those
// with a click on one of the changed UTC days, and those with a click before horizon, which is about to be erased.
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
	values := with{
		"workspace": workspace, "first_day": first, "changed": among("day", numbers), "raw_days": onDays(raw),
		"is_human": s.dialect.isHuman(), "final": s.dialect.Final, "by_link": ByLink, "imported_link": importedLinks,
	}
	parts := []string{fill(`
		SELECT link,
			CAST(max(day < {first_day} OR {changed}) AS BIGINT) AS wanted,
			CAST(count(*) FILTER (WHERE day >= {first_day} AND {is_human}) AS BIGINT) AS people,
			CAST(count(*) FILTER (WHERE day >= {first_day} AND {is_human} AND imported) AS BIGINT) AS from_files
		FROM clicks{final}
		WHERE workspace = {workspace} AND {raw_days}
		GROUP BY link`, values)}
	if len(rolled) > 0 {
		values["builds"] = inBuilds(rolled)
		parts = append(parts, fill(`
			SELECT number AS link,
				CAST(0 AS BIGINT) AS wanted,
				CASE WHEN dimension = '{by_link}' THEN human_clicks ELSE 0 END AS people,
				CASE WHEN dimension = '{imported_link}' THEN human_clicks ELSE 0 END AS from_files
			FROM rollups
			WHERE workspace = {workspace} AND dimension IN ('{by_link}', '{imported_link}') AND {builds}`, values))
	}
	sql := fill(`
		SELECT link, CAST(sum(people - from_files) AS BIGINT) AS live, CAST(sum(from_files) AS BIGINT) AS imported
		FROM (
			{parts}
		) AS parts
		GROUP BY link
		HAVING max(wanted) = 1`, with{"parts": union(parts...)})
	tallies := map[int64]Tally{}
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
	hidden, err := s.hiddenLinks(ctx)
	if err != nil {
		return usage, err
	}
	byWorkspace := map[int64][]dayState{}
	for _, d := range days {
		byWorkspace[d.Workspace] = append(byWorkspace[d.Workspace], d)
	}
	for workspace, days := range byWorkspace {
		if err := s.avoidRollupsOf(ctx, hidden, shelf{workspace, everything}, days); err != nil {
			return usage, err
		}
		b := s.statement()
		rolled, raw := split(days, always)
		parts := []string{fill(`
			SELECT CAST(count(*) AS BIGINT) AS stored
			FROM clicks{final}
			WHERE workspace = {workspace} AND {days} AND NOT ({hidden})`,
			with{"final": b.Final, "workspace": workspace, "days": onDays(raw), "hidden": b.idIn("link", hidden)})}
		if len(rolled) > 0 {
			parts = append(parts, fill(`
				SELECT CAST(coalesce(sum(clicks), 0) AS BIGINT) AS stored
				FROM slots
				WHERE workspace = {workspace} AND traffic = 'all' AND {builds}`, with{"workspace": workspace, "builds": inBuilds(rolled)}))
		}
		err := b.run(ctx, union(parts...), func(row Row) error {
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
