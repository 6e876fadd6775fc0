package clickstore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// This file holds what the job that judges behaviour asks in order to read few clicks: which days have changed, which
// slices of those days, which visitors in those slices, and what those did.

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
	b := s.statement()
	sql := fill(`
		SELECT CAST({slice} AS BIGINT) AS slice_of_day, CAST(count(*) AS BIGINT) AS stored, CAST(sum({low_bits}) AS BIGINT) AS digest
		FROM clicks
		WHERE workspace = {workspace} AND day = {day}
		GROUP BY slice_of_day
		ORDER BY slice_of_day`, with{
		"slice":    b.divide(fmt.Sprintf("(time - %d)", day.Number*dayMillis), SliceLength.Milliseconds()),
		"low_bits": fmt.Sprintf(b.BitAnd, "id", digestBits), "workspace": day.Workspace, "day": day.Number,
	})
	var slices []Slice
	err := b.run(ctx, sql, func(row Row) error {
		var slice Slice
		var number int64
		err := row.Scan(&number, &slice.Rows, &slice.Digest)
		slice.Start = dayStart(day.Number).Add(time.Duration(number) * SliceLength)
		slices = append(slices, slice)
		return err
	})
	return slices, err
}

// telling is the condition that a click in a range of one day says something about one client. Many people may be behind
// a private or shared address, and of a click that was never inspected it is not known whether its address was one.
func (d Dialect) telling(q Query) string {
	return fmt.Sprintf("%s AND day = %d AND visitor <> 0 AND %s = %d",
		within(q), DayNumber(q.From), fmt.Sprintf(d.BitAnd, "signs", uint32(sign.Inspected|sign.Crowd)), uint32(sign.Inspected))
}

// BusyVisitors returns the visitors who, in a near range of one day, made at least so many clicks and not all on one link,
// or sent both a HEAD request and another. It adds those with a click there that shows no sign of behaviour, and one in
// the wider range that does.
func (s *Store) BusyVisitors(ctx context.Context, near, wider Query, clicks int) ([]uint64, error) {
	b := s.statement()
	// Nearly every visitor clicks once. So all of them are only counted, and the rest is asked of a few.
	sql := fill(`
		SELECT visitor
		FROM clicks
		WHERE {near} AND visitor IN (
			SELECT visitor FROM clicks WHERE {near} GROUP BY visitor HAVING count(*) >= {clicks}
			UNION ALL
			SELECT visitor FROM clicks WHERE {near} AND {head}
		)
		GROUP BY visitor
		HAVING (count(*) >= {clicks} AND min(link) <> max(link)) OR min({head}) <> max({head})
		UNION DISTINCT
		SELECT visitor
		FROM clicks
		WHERE {near} AND NOT ({found}) AND visitor IN (SELECT visitor FROM clicks WHERE {wider} AND {found})
		{one_core}`, with{
		"near": b.telling(near), "wider": b.telling(wider), "clicks": clicks, "head": b.hasSigns(sign.Head), "found": b.hasSigns(sign.Behaviour),
		"one_core": b.OneCore,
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

// Visit is the part of a click that its behaviour is judged by. It is far cheaper to read than the whole.
type Visit struct {
	Visitor, ID  uint64
	Link, Millis int64
	Signs        sign.Set
	Revision     string
	// Client is the same for clicks with one language and one referrer.
	Client string
	// Handheld is true for a phone or a tablet.
	Handheld                   bool
	Imported, IsBot, Converted bool
}

// EachVisit streams the telling clicks of some visitors in a range of one day, by visitor and then from the oldest.
func (s *Store) EachVisit(ctx context.Context, q Query, visitors []uint64, visit func(*Visit) error) error {
	b := s.statement()
	handheld, err := b.filter(Filter{Dimension: "device", Values: []string{"mobile", "tablet"}})
	if err != nil {
		return err
	}
	wanted := allOf(b.telling(q), "visitor IN (SELECT item FROM "+b.table(visitors, nil)+")")
	rows := "clicks"
	if b.Final != "" {
		// A replay may have given a click another visitor, so all the rows of its id take part.
		rows = fill(`
			(
				SELECT workspace, day, link, time, id, visitor, signs, revision, imported, language, referrer, device, bot
				FROM clicks
				WHERE {within} AND day = {day} AND id IN (SELECT id FROM clicks WHERE {wanted})
				{latest}
			) AS latest`, with{"within": within(q), "day": DayNumber(q.From), "wanted": wanted, "latest": Latest})
	}
	sql := fill(`
		SELECT visitor, id, link, time, signs, coalesce(revision, '') AS revised,
			concat(CAST(language AS VARCHAR), ' ', CAST(referrer AS VARCHAR)) AS client,
			imported, CAST({handheld} AS BOOLEAN) AS handheld, CAST({is_bot} AS BOOLEAN) AS is_bot, CAST({converted} AS BOOLEAN) AS converted
		FROM {rows}
		WHERE {wanted}
		ORDER BY visitor, time, link, id`, with{"handheld": handheld, "is_bot": b.isBot(), "converted": converted(q), "rows": rows, "wanted": wanted})
	var v Visit
	fields := []any{&v.Visitor, &v.ID, &v.Link, &v.Millis, (*uint32)(&v.Signs), &v.Revision, &v.Client, &v.Imported, &v.Handheld, &v.IsBot, &v.Converted}
	return b.run(ctx, sql, func(row Row) error {
		if err := row.Scan(fields...); err != nil {
			return err
		}
		return visit(&v)
	})
}
