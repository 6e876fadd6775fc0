package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// This file holds what the job that judges behaviour asks in order to read few clicks: which days have changed, which
// slices of those days, and which visitors in those slices.

// Scout is the part of an engine that finds what is worth judging, in a time that follows the new clicks and not the day's.
type Scout interface {
	// Arrivals tells where in a day clicks have been inserted since a position that it gave earlier, or 0.
	Arrivals(ctx context.Context, day Day, since int64) (Arrivals, error)
	// Frequent returns at least the visitors who have so many rows in a range of one day. The range holds about that
	// number of rows.
	Frequent(ctx context.Context, q Query, rows int64, times int) ([]uint64, error)
}

// Arrivals names the slices of a day that may have new clicks.
type Arrivals struct {
	// Starts holds the starts of those slices. Anywhere is true if the engine cannot tell.
	Starts   []time.Time
	Anywhere bool
	// Next is the position from which to ask the next time.
	Next int64
}

// Arrivals tells where in a day clicks have been inserted since a position that it gave earlier, or 0.
func (s *Store) Arrivals(ctx context.Context, day Day, since int64) (Arrivals, error) {
	return s.engine.Arrivals(ctx, day, since)
}

// WriteCount returns a number that rises with every write to the store.
func (s *Store) WriteCount(ctx context.Context) (count int64, err error) {
	const sql = "SELECT CAST(coalesce(sum(begun + finished), 0) AS BIGINT) FROM writes"
	err = s.engine.Query(ctx, sql, nil, func(row Row) error { return row.Scan(&count) })
	return count, err
}

// UnjudgedDay is a UTC day of one workspace that has been written to since SetJudged was last told of it.
type UnjudgedDay struct {
	Day
	// Stamp changes with every write to the day, ClickStamp with every one that may change its clicks, and Conversions
	// with every one that adds conversions.
	Stamp, ClickStamp, Conversions int64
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
		unjudged[i] = UnjudgedDay{Day: d.Day, Stamp: d.stamp, ClickStamp: d.clickStamp, Conversions: d.conversions, Writing: d.writing()}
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

// SliceLength is the length of a Slice.
const SliceLength = 5 * time.Second

// Slice sums up the stored rows of a few seconds. It changes whenever a click is added.
type Slice struct {
	Start time.Time
	// Rows may count a click twice.
	Rows int64
	// Digest tells two slices apart that have as many rows, as when a click arrives while a repeat is merged away.
	Digest int64
}

// digestBits are the bits of a click's id that a digest adds up.
const digestBits = 1<<31 - 1

// SliceOf returns the slice that one row of a click would make alone.
func SliceOf(c *Click) Slice {
	return Slice{Start: c.Time.UTC().Truncate(SliceLength), Rows: 1, Digest: int64(c.ID & digestBits)}
}

// Plus returns the slice with the rows of another added.
func (s Slice) Plus(other Slice) Slice {
	return Slice{Start: s.Start, Rows: s.Rows + other.Rows, Digest: s.Digest + other.Digest}
}

// Slices returns the slices of a day that have clicks, oldest first.
func (s *Store) Slices(ctx context.Context, day Day) ([]Slice, error) {
	return s.SlicesIn(ctx, day, dayStart(day.Number), dayStart(day.Number+1))
}

// SlicesIn is Slices for a part of the day, which begins and ends with a slice.
func (s *Store) SlicesIn(ctx context.Context, day Day, from, to time.Time) ([]Slice, error) {
	b := s.statement()
	sql := fill(`
		SELECT CAST({slice} AS BIGINT) AS slice_of_day, CAST(count(*) AS BIGINT) AS stored, CAST(sum(CAST({low_bits} AS BIGINT)) AS BIGINT) AS digest
		FROM clicks
		WHERE {where}
		GROUP BY slice_of_day
		ORDER BY slice_of_day`, with{
		"slice":    b.divide(fmt.Sprintf("(time - %d)", day.Number*dayMillis), SliceLength.Milliseconds()),
		"low_bits": fmt.Sprintf(b.BitAnd, "id", digestBits), "where": b.inDay(Query{Workspace: day.Workspace, From: from, To: to}),
	})
	var found []Slice
	err := b.run(ctx, sql, func(row Row) error {
		var slice Slice
		var number int64
		err := row.Scan(&number, &slice.Rows, &slice.Digest)
		slice.Start = dayStart(day.Number).Add(time.Duration(number) * SliceLength)
		found = append(found, slice)
		return err
	})
	return found, err
}

// around is a condition that the clicks in a range of one day meet, and perhaps some others.
func (d Dialect) around(q Query) string {
	return fmt.Sprintf(cmp.Or(d.Roughly, "%s"), fmt.Sprintf("%s AND day = %d", within(q), DayNumber(q.From)))
}

// inDay is the exact one.
func (d Dialect) inDay(q Query) string { return d.around(q) + " AND " + within(q) }

// telling is the condition that a click is in a range of one day, and of one client.
func (d Dialect) telling(q Query) string { return d.inDay(q) + " AND " + d.ofOneClient() }

// ofOneClient is the condition that a click says something about one client. Many people may be behind a private or shared
// address, and of a click that was never inspected it is not known whether its address was one.
func (d Dialect) ofOneClient() string {
	return fmt.Sprintf("visitor <> 0 AND %s = %d", fmt.Sprintf(d.BitAnd, "signs", uint32(sign.Inspected|sign.Crowd)), uint32(sign.Inspected))
}

// Busy says which visitors to look for. Its ranges lie in one day, the first within the second.
type Busy struct {
	Changed, Near Query
	// Rows is about how many clicks there are in Near.
	Rows int64
	// Clicks is how many of those make a visitor busy.
	Clicks int
	// Watched are the visitors for whom one changed click is enough.
	Watched []uint64
}

// BusyVisitors returns the visitors with a click in the changed range who are watched, or who in the near one were busy
// and not on one link alone, or sent both a HEAD request and another.
func (s *Store) BusyVisitors(ctx context.Context, q Busy) ([]uint64, error) {
	// Nearly every visitor clicks once. So all of them are only counted, and the rest is asked of a few.
	suspects, err := s.engine.Frequent(ctx, q.Near, q.Rows, q.Clicks)
	if err != nil {
		return nil, err
	}
	b := s.statement()
	head := b.hasSigns(sign.Head)
	err = b.run(ctx, "SELECT DISTINCT visitor FROM clicks WHERE "+allOf(b.around(q.Near), head, during(q.Near)), func(row Row) error {
		suspects = append(suspects, 0)
		return row.Scan(&suspects[len(suspects)-1])
	})
	if suspects = append(suspects, q.Watched...); err != nil || len(suspects) == 0 {
		return nil, err
	}
	sql := fill(`
		SELECT visitor, CAST((count(*) >= {clicks} AND min(link) <> max(link)) OR min({head}) <> max({head}) AS BOOLEAN) AS busy
		FROM clicks
		WHERE {around} AND visitor IN (SELECT item FROM {suspects}) AND {near} AND {of_one}
		GROUP BY visitor
		HAVING max({changed})`, with{
		"around": b.around(q.Near), "near": during(q.Near), "changed": during(q.Changed), "of_one": b.ofOneClient(), "clicks": q.Clicks,
		"suspects": b.table(suspects, nil), "head": head,
	})
	watched := slices.Sorted(slices.Values(q.Watched))
	var visitors []uint64
	err = b.run(ctx, sql, func(row Row) error {
		var visitor uint64
		var busy bool
		err := row.Scan(&visitor, &busy)
		if _, isWatched := slices.BinarySearch(watched, visitor); busy || isWatched {
			visitors = append(visitors, visitor)
		}
		return err
	})
	return visitors, err
}
