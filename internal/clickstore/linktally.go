package clickstore

import (
	"context"
	"fmt"
	"time"
)

// LinkTally counts the people who have clicked one link, leaving out the clicks that were reported with a rule,
// and the live ones from a time on.
func (s *Store) LinkTally(ctx context.Context, workspace, link int64, exceptRule string, before time.Time) (Tally, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	b := s.statement()
	hasRule, err := b.filter(Filter{Dimension: "rule", Values: []string{exceptRule}})
	if err != nil {
		return Tally{}, err
	}
	sql := fmt.Sprintf(`SELECT CAST(count(*) FILTER (WHERE NOT imported AND time < %d) AS BIGINT), CAST(count(*) FILTER (WHERE imported) AS BIGINT)
		FROM clicks%s WHERE workspace = %d AND link = %d AND %s AND NOT (%s)`, before.UnixMilli(), b.Final, workspace, link, b.isHuman(), hasRule)
	var tally Tally
	err = b.run(ctx, sql, func(row Row) error { return row.Scan(&tally.Live, &tally.Imported) })
	return tally, err
}
