package clickstore

import "context"

// ConvertingVisitors counts the visitors of a query who have a conversion on at least one of the clicks that it selects.
// A refund is no conversion, and takes none back. It reads raw rows, since no rollup knows a conversion's visitor.
func (s *Store) ConvertingVisitors(ctx context.Context, q Query) (visitors int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	r, err := s.report(ctx, q)
	if err != nil {
		return 0, err
	}
	days := converting(r.days)
	if len(days) == 0 {
		return 0, nil
	}
	sql := fill(`
		SELECT CAST(count(*) AS BIGINT) AS converting_visitors
		FROM (
			SELECT DISTINCT day, visitor
			FROM (
				SELECT day, link, time, id, visitor FROM clicks{final}
				WHERE {clicks}
			) AS clicked
			JOIN (
				SELECT link AS click_link, time AS click_time, click AS click_id FROM conversions
				WHERE {conversions}
			) AS converted
			ON clicked.id = converted.click_id AND clicked.link = converted.click_link AND clicked.time = converted.click_time
		) AS people`, with{
		"final": r.Final, "clicks": allOf(r.scope(), onDays(days), "visitor <> 0"),
		"conversions": allOf(within(q), onDays(days), "amount >= 0", r.named("name", q.Events)),
	})
	err = r.run(ctx, sql, func(row Row) error { return row.Scan(&visitors) })
	return visitors, err
}
