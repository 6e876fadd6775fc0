package clickstore

import (
	"context"
	"fmt"
	"time"
)

// This file holds what a reader asks who follows the clicks as they arrive: how far their verdicts stand, and whether
// anything has changed behind it.

// Minute sums up a minute's clicks, imported ones apart. It changes when a click is added or gets another verdict.
type Minute struct {
	// Number counts minutes from 1970-01-01.
	Number         int64
	Clicks, People int64
	// Digest tells two minutes apart that have as many clicks.
	Digest int64
}

// MinuteOf returns the minute that one click would make alone.
func MinuteOf(c *Click) Minute {
	if c.Bot != "" {
		return Minute{Number: c.Time.Unix() / 60, Clicks: 1, Digest: int64(c.ID & digestBits)}
	}
	return Minute{Number: c.Time.Unix() / 60, Clicks: 1, People: 1, Digest: 2 * int64(c.ID&digestBits)}
}

// Plus returns the minute with the clicks of another added so many times: 1 adds them, and -1 takes them away.
// Both are the same minute, or one is the zero value.
func (m Minute) Plus(times int64, other Minute) Minute {
	return Minute{Number: max(m.Number, other.Number), Clicks: m.Clicks + times*other.Clicks, People: m.People + times*other.People, Digest: m.Digest + times*other.Digest}
}

// Minutes returns the minutes of a range that have clicks, oldest first.
func (s *Store) Minutes(ctx context.Context, workspace int64, from, to time.Time) (minutes []Minute, err error) {
	b := s.statement()
	sql := fill(`
		SELECT CAST({minute} AS BIGINT) AS minute_number, CAST(count(*) AS BIGINT) AS stored,
			CAST(count(*) FILTER (WHERE {is_human}) AS BIGINT) AS people,
			CAST(sum({low_bits} * CASE WHEN {is_human} THEN 2 ELSE 1 END) AS BIGINT) AS digest
		FROM clicks{final}
		WHERE {within} AND NOT imported
		GROUP BY minute_number
		ORDER BY minute_number`, with{
		"minute": b.divide("time", time.Minute.Milliseconds()), "is_human": b.isHuman(), "final": b.Final,
		"low_bits": "(" + fmt.Sprintf(b.BitAnd, "id", digestBits) + ")", "within": withinDays(workspace, from, to),
	})
	err = b.run(ctx, sql, func(row Row) error {
		var m Minute
		err := row.Scan(&m.Number, &m.Clicks, &m.People, &m.Digest)
		minutes = append(minutes, m)
		return err
	})
	return minutes, err
}

// FirstOpenClick returns the time of the first click in a range that its visitor's behaviour could still turn from a
// person's into a bot's, or the end of the range if there is none.
func (s *Store) FirstOpenClick(ctx context.Context, workspace int64, from, to time.Time) (time.Time, error) {
	b := s.statement()
	for day := DayNumber(from); day <= DayNumber(to); day++ {
		q := Query{Workspace: workspace, From: dayStart(day), To: to}
		if from.After(q.From) {
			q.From = from
		}
		var found, first int64
		sql := fill(`
			SELECT CAST(count(*) AS BIGINT) AS found, coalesce(min(time), 0) AS first_time
			FROM clicks
			WHERE {telling} AND {is_human} AND NOT imported`, with{"telling": b.telling(q), "is_human": b.isHuman()})
		if err := b.run(ctx, sql, func(row Row) error { return row.Scan(&found, &first) }); err != nil || found > 0 {
			return time.UnixMilli(first).UTC(), err
		}
	}
	return to, nil
}

// DayStamps returns the stamps of a range's days that have been written to, by their numbers. A stamp changes with every
// write to its day, and is 0 while one may still land.
func (s *Store) DayStamps(ctx context.Context, workspace int64, from, to time.Time) (map[int64]int64, error) {
	days, err := s.daysOf(ctx, Query{Workspace: workspace, From: from, To: to})
	stamps := make(map[int64]int64, len(days))
	for _, d := range days {
		if stamps[d.Number] = d.stamp; d.writing() {
			stamps[d.Number] = 0
		}
	}
	return stamps, err
}

func withinDays(workspace int64, from, to time.Time) string {
	return fmt.Sprintf("%s AND day BETWEEN %d AND %d", within(Query{Workspace: workspace, From: from, To: to}), DayNumber(from), DayNumber(to))
}
