package clickstore

import (
	"context"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// Selection narrows a query in ways that are no dimension, and that no rollup can serve.
type Selection struct {
	Query
	// Visitors, unless it is empty, keeps the clicks of these visitors.
	Visitors []uint64
	// Signs, unless it is empty, keeps the clicks that have any of these signs.
	Signs sign.Set
	// ConvertedBots keeps the clicks that have a conversion, and count as bots or are marked as people.
	ConvertedBots bool
}

func (s *Store) selected(ctx context.Context, sel Selection) (*report, error) {
	r, err := s.report(ctx, sel.Query)
	if err != nil {
		return nil, err
	}
	if len(sel.Visitors) > 0 {
		r.wanted = append(r.wanted, "visitor IN (SELECT item FROM "+r.table(sel.Visitors, nil)+")")
	}
	if sel.Signs != 0 {
		r.wanted = append(r.wanted, r.hasSigns(sel.Signs))
	}
	if sel.ConvertedBots {
		// Nearly always there is none. Finding their times first reads a few columns, and checks no rows for repeats.
		doubted := allOf(fmt.Sprintf("(%s OR %s)", r.isBot(), r.hasSigns(sign.MarkedPerson)), converted(sel.Query))
		var times []int64
		times, err = s.numbers(ctx, "SELECT DISTINCT time FROM clicks WHERE "+allOf(within(sel.Query), onDays(r.days), doubted))
		if r.wanted = append(r.wanted, r.idIn("time", times)); len(times) > 0 {
			r.wanted = append(r.wanted, doubted)
		}
	}
	return r, err
}

// CountSelected counts the people and the bots in a selection.
func (s *Store) CountSelected(ctx context.Context, sel Selection) (people, bots int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	r, err := s.selected(ctx, sel)
	if err != nil {
		return 0, 0, err
	}
	sql := fill(`
		SELECT CAST(count(*) FILTER (WHERE {is_human}) AS BIGINT) AS people, CAST(count(*) FILTER (WHERE {is_bot}) AS BIGINT) AS bots
		FROM clicks{final}
		WHERE {where}`, with{"is_human": r.isHuman(), "is_bot": r.isBot(), "final": r.Final, "where": allOf(r.scope(), onDays(r.days))})
	err = r.run(ctx, sql, func(row Row) error { return row.Scan(&people, &bots) })
	return people, bots, err
}

// hasSigns is the condition that a click has any of the signs.
func (d Dialect) hasSigns(signs sign.Set) string {
	return fmt.Sprintf(d.BitAnd, "signs", uint32(signs)) + " <> 0"
}

// converted is the condition that a click in a query's range has a conversion.
func converted(q Query) string {
	return "(link, time, id) IN (SELECT link, time, click FROM conversions WHERE " + within(q) + ")"
}
