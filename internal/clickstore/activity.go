package clickstore

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
)

// Activity is what happened on one link.
type Activity struct {
	// People counts the clicks of people. First and Last are the times of those, and zero if there are none.
	People      int64
	First, Last time.Time
	// Scanners counts the clicks of scanners, whether they pose as a browser or name themselves, and
	// OtherBots those of all other bots.
	Scanners, OtherBots int64
}

// ActivityByLink returns the activity of each link that has any in a query, whatever the query's Traffic.
func (s *Store) ActivityByLink(ctx context.Context, q Query) (map[int64]Activity, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	q.Traffic = All
	r, err := s.report(ctx, q)
	if err != nil {
		return nil, err
	}
	scanner, err := r.filter(Filter{Dimension: "bot_reason", Values: []string{sign.ReasonScanner, useragent.ReasonScanner}})
	if err != nil {
		return nil, err
	}
	sql := fill(`
		SELECT link,
			CAST(count(*) FILTER (WHERE human) AS BIGINT) AS people,
			coalesce(min(time) FILTER (WHERE human), 0) AS first_time,
			coalesce(max(time) FILTER (WHERE human), 0) AS last_time,
			CAST(count(*) FILTER (WHERE NOT human AND scanner) AS BIGINT) AS scanners,
			CAST(count(*) FILTER (WHERE NOT human AND NOT scanner) AS BIGINT) AS other_bots
		FROM (
			SELECT link, time, {is_human} AS human, {scanner} AS scanner
			FROM clicks{final}
			WHERE {where}
		) AS judged
		GROUP BY link`, with{"is_human": r.isHuman(), "scanner": scanner, "final": r.Final, "where": allOf(r.scope(), onDays(r.days))})
	activities := map[int64]Activity{}
	return activities, r.run(ctx, sql, func(row Row) error {
		var link, first, last int64
		var a Activity
		err := row.Scan(&link, &a.People, &first, &last, &a.Scanners, &a.OtherBots)
		if a.People > 0 {
			a.First, a.Last = time.UnixMilli(first).UTC(), time.UnixMilli(last).UTC()
		}
		activities[link] = a
		return err
	})
}
