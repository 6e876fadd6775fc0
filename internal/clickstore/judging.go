package clickstore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// This file holds what the job that judges behaviour asks in order to read few clicks: which days have changed, which
// minutes of those days, and which visitors in those minutes. None of it needs repeats to be left out.

// WriteCount returns a number that rises with every write to the store.
func (s *Store) WriteCount(ctx context.Context) (count int64, err error) {
	const sql = "SELECT CAST(coalesce(sum(begun + finished), 0) AS BIGINT) FROM writes"
	err = s.engine.Query(ctx, sql, nil, func(row Row) error { return row.Scan(&count) })
	return count, err
}

// UnjudgedDay is a UTC day of one workspace that has been written to since SetJudged was last told of it.
type UnjudgedDay struct {
	Day
	// Stamp changes with every write to the day, and Conversions with every one that adds conversions.
	Stamp, Conversions int64
	// Writing is true while a write to the day may still land.
	Writing bool
}

// Whole returns the selection of all the clicks of a day.
func (d Day) Whole() Selection {
	return Selection{Query: Query{Workspace: d.Workspace, From: dayStart(d.Number), To: dayStart(d.Number + 1), Traffic: All}}
}

// UnjudgedDays returns the days whose verdicts may be out of date.
func (s *Store) UnjudgedDays(ctx context.Context) ([]UnjudgedDay, error) {
	days, err := s.days(ctx, fill(`
		(workspace, day) IN (
			SELECT workspace, day
			FROM (
				SELECT workspace, day, CAST(begun + finished AS BIGINT) AS written, CAST(0 AS BIGINT) AS judged_at FROM writes
				UNION ALL
				SELECT workspace, day, CAST(0 AS BIGINT) AS written, stamp AS judged_at FROM judged
			) AS stamps
			GROUP BY workspace, day
			HAVING sum(written) > max(judged_at)
		)`, nil), false)
	unjudged := make([]UnjudgedDay, len(days))
	for i, d := range days {
		unjudged[i] = UnjudgedDay{Day: d.Day, Stamp: d.stamp, Conversions: d.conversions, Writing: d.writing()}
	}
	return unjudged, err
}

// SetJudged records that days, none of them Writing, have been judged as they were at their stamps.
func (s *Store) SetJudged(ctx context.Context, days []UnjudgedDay) error {
	if len(days) == 0 {
		return nil
	}
	rows := make([]string, len(days))
	for i, d := range days {
		rows[i] = fmt.Sprintf("(%d, %d, %d)", d.Workspace, d.Number, d.Stamp)
	}
	return s.engine.Exec(ctx, "INSERT INTO judged (workspace, day, stamp) VALUES "+strings.Join(rows, ", "))
}

// Minute sums up the stored rows of one minute. It changes whenever a click is added.
type Minute struct {
	Start time.Time
	// Rows may count a click twice, and Marked counts those of them that a member has marked.
	Rows, Marked int64
	// Digest tells two minutes apart that have as many rows, as when a click arrives while a repeat is merged away.
	Digest int64
}

// Minutes returns the minutes of a day that have clicks, oldest first.
func (s *Store) Minutes(ctx context.Context, day Day) ([]Minute, error) {
	b := s.statement()
	sql := fill(`
		SELECT CAST({minute} AS BIGINT) AS minute_of_day, CAST(count(*) AS BIGINT) AS stored,
			CAST(count(*) FILTER (WHERE {marked}) AS BIGINT) AS marked, CAST(sum(id % 1000000007) AS BIGINT) AS digest
		FROM clicks
		WHERE workspace = {workspace} AND day = {day}
		GROUP BY minute_of_day
		ORDER BY minute_of_day`, with{
		"minute": b.divide(fmt.Sprintf("(time - day * %d)", dayMillis), time.Minute.Milliseconds()),
		"marked": b.hasSigns(sign.Marked), "workspace": day.Workspace, "day": day.Number,
	})
	var minutes []Minute
	err := b.run(ctx, sql, func(row Row) error {
		var m Minute
		var number int64
		err := row.Scan(&number, &m.Rows, &m.Marked, &m.Digest)
		m.Start = dayStart(day.Number).Add(time.Duration(number) * time.Minute)
		minutes = append(minutes, m)
		return err
	})
	return minutes, err
}

// BusyVisitors returns the visitors who, between two times of a day, made at least so many clicks and not all on one
// link, or sent both a HEAD request and another. It counts only the clicks whose visitor can stand for one client.
func (s *Store) BusyVisitors(ctx context.Context, day Day, from, to time.Time, clicks int) ([]uint64, error) {
	b := s.statement()
	sql := fill(`
		SELECT visitor
		FROM clicks
		WHERE {within} AND day = {day} AND visitor <> 0 AND {inspected} AND NOT ({crowd})
		GROUP BY visitor
		HAVING (count(*) >= {clicks} AND min(link) <> max(link)) OR min({head}) <> max({head})`, with{
		"within": within(Query{Workspace: day.Workspace, From: from, To: to}), "day": day.Number, "clicks": clicks,
		"inspected": b.hasSigns(sign.Inspected), "crowd": b.hasSigns(sign.Crowd), "head": b.hasSigns(sign.Head),
	})
	var visitors []uint64
	err := b.run(ctx, sql, func(row Row) error {
		var visitor uint64
		err := row.Scan(&visitor)
		visitors = append(visitors, visitor)
		return err
	})
	return visitors, err
}
