package clickstore

import (
	"context"
	"time"
)

// ImportedPeople counts for each of a workspace's links the clicks by people that came from files, from horizon's day on.
func (s *Store) ImportedPeople(ctx context.Context, workspace int64, links []int64, horizon time.Time) (map[int64]int64, error) {
	b, counts := s.statement(), map[int64]int64{}
	sql := fill(`
		SELECT link, CAST(count(*) AS BIGINT) AS people
		FROM clicks{final}
		WHERE workspace = {workspace} AND day >= {first_day} AND imported AND {is_human} AND {links}
		GROUP BY link`,
		with{"final": b.Final, "workspace": workspace, "first_day": DayNumber(horizon), "is_human": b.isHuman(), "links": b.idIn("link", links)})
	return counts, b.run(ctx, sql, func(row Row) error {
		var link, people int64
		err := row.Scan(&link, &people)
		counts[link] = people
		return err
	})
}
