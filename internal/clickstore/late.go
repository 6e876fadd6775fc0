package clickstore

import (
	"context"
	"fmt"
	"strings"
)

// A conversion often comes days after its click, and puts that day's credits out of date. Joining all of the day's
// conversions with its clicks again would cost more the more clicks it has. But while the clicks stay as they were and
// no conversion is erased, the last credits are still right for every click that has not converted since. So an answer
// reads those, and joins only the others.

// mostLate is the most clicks that are joined one by one. Each can cost a block of rows, so more are no cheaper than their days.
const mostLate = 1000

// latecomers are the clicks that have gained a conversion since the last credits of their days.
type latecomers struct {
	// days are theirs, each with its last credits.
	days []dayState
	// rows is the condition that a click, a conversion or a credit has the link and time of one of them.
	rows string
}

// lastCredits is a day's newest build of credits that was joined with its present clicks.
type lastCredits struct{ build, completeTo int64 }

// findLatecomers looks at some days whose credits are out of date. It leaves out those that must be joined whole.
func (r *report) findLatecomers(ctx context.Context, days []dayState) (late latecomers, err error) {
	last, err := r.lastCredits(ctx, days)
	if err != nil || len(last) == 0 {
		return late, err
	}
	var since []string
	earliest := EndOfTime().UnixMilli()
	for day, credits := range last {
		since = append(since, fmt.Sprintf("(day = %d AND %s)", day, fmt.Sprintf(r.Changes.Stored, credits.completeTo)))
		earliest = min(earliest, credits.completeTo)
	}
	sql := fill(`
		SELECT DISTINCT day, link, time FROM conversions
		WHERE workspace = {workspace} AND {stored} AND ({since})
		LIMIT {limit}`, with{
		"workspace": r.q.Workspace, "stored": fmt.Sprintf(r.Changes.Stored, earliest), "since": strings.Join(since, " OR "), "limit": mostLate + 1,
	})
	var keys []string
	var times []int64
	gained := map[int64]bool{}
	err = r.engine.Query(ctx, sql, nil, func(row Row) error {
		var day, link, time int64
		err := row.Scan(&day, &link, &time)
		keys, times, gained[day] = append(keys, fmt.Sprintf("(%d, %d, %d)", day, link, time)), append(times, time), true
		return err
	})
	if err != nil || len(keys) > mostLate {
		return late, err
	}
	// A day that shows no new conversion has one under way, or a clock that was set back.
	for _, d := range days {
		if gained[d.Number] {
			d.credits = last[d.Number].build
			late.days = append(late.days, d)
		}
	}
	// DuckDB skips blocks by the first condition, and ClickHouse by the second.
	late.rows = fmt.Sprintf("(%s AND (day, link, time) IN (%s))", among("time", times), strings.Join(keys, ", "))
	return late, nil
}

func (r *report) lastCredits(ctx context.Context, days []dayState) (map[int64]lastCredits, error) {
	days, _ = partition(days, func(d dayState) bool { return d.steady })
	last := map[int64]lastCredits{}
	if len(days) == 0 {
		return last, nil
	}
	sql := fill(`
		SELECT day, joined_at, build, complete_to FROM builds
		WHERE workspace = {workspace} AND {days} AND joined_at <> 0 AND {published}
		ORDER BY valid_at, build`, with{"workspace": r.q.Workspace, "days": onDays(days), "published": r.store.published()})
	return last, r.engine.Query(ctx, sql, nil, func(row Row) error {
		var day, joinedAt int64
		var credits lastCredits
		err := row.Scan(&day, &joinedAt, &credits.build, &credits.completeTo)
		if d := findDay(days, day); d != nil && d.clickStamp == joinedAt {
			last[day] = credits
		}
		return err
	})
}
