package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

const (
	dayMillis = 24 * 60 * 60 * 1000
	// slotMillis is a quarter of an hour. Every time zone in use starts its days and hours on one.
	slotMillis = 15 * 60 * 1000

	// abandonedAfter is how long after it began a write that never finished is taken to have failed for good.
	abandonedAfter = 2 * TimeLimit
)

// Day is one UTC day of one workspace.
type Day struct {
	Workspace int64
	// Number counts days from 1970-01-01.
	Number int64
}

// DayNumber returns the number of the UTC day that holds t.
func DayNumber(t time.Time) int64 {
	ms := t.UnixMilli()
	if ms < 0 {
		ms -= dayMillis - 1
	}
	return ms / dayMillis
}

func dayStart(number int64) time.Time { return time.UnixMilli(number * dayMillis).UTC() }

// ClickDays returns the days that clicks fall on, each once.
func ClickDays(clicks []*Click) []Day {
	return distinctDays(clicks, func(c *Click) Day { return Day{c.Workspace, DayNumber(c.Time)} })
}

// ConversionDays returns the days that conversions are reported on, each once.
func ConversionDays(conversions []*Conversion) []Day {
	return distinctDays(conversions, func(c *Conversion) Day { return Day{c.Workspace, DayNumber(c.ClickTime)} })
}

func distinctDays[T any](rows []T, dayOf func(T) Day) []Day {
	var days []Day
	seen := map[Day]bool{}
	for _, row := range rows {
		if day := dayOf(row); (len(days) == 0 || day != days[len(days)-1]) && !seen[day] {
			seen[day] = true
			days = append(days, day)
		}
	}
	return days
}

// dayState is what is known of a day that has been written to.
type dayState struct {
	Day
	// stamp is the day's write counter. It rises when a write begins, and again when it ends.
	stamp int64
	// unfinished counts the writes that have begun and not ended, and conversions those that added conversions.
	unfinished, conversions int64
	// quietMillis is the time since the last write, and unfinishedMillis the time since the last unfinished one began.
	quietMillis, unfinishedMillis int64
	// build names the rollup that was built at the present stamp, or is noBuild.
	build int64
}

func (d dayState) writing() bool {
	return d.unfinished > 0 && d.unfinishedMillis <= abandonedAfter.Milliseconds()
}

// noBuild is the build of a day that has to be read from its raw rows.
const noBuild = 0

// days returns the days that meet a condition on workspace and day, ordered by both.
func (s *Store) days(ctx context.Context, where string, staleOnly bool) ([]dayState, error) {
	wanted := "true"
	if staleOnly {
		// Without a match, a left join gives null in DuckDB and 0 in ClickHouse.
		wanted = "coalesce(built.build, 0) = 0"
	}
	sql := fill(`
		SELECT written.workspace, written.day, written.stamp, written.unfinished, written.conversions,
			{now} - written.written_at AS quiet_ms,
			{now} - written.last_unfinished AS unfinished_ms,
			coalesce(built.build, 0) AS present_build
		FROM (
			SELECT workspace, day,
				CAST(sum(begun + finished) AS BIGINT) AS stamp,
				CAST(sum(begun - finished) AS BIGINT) AS unfinished,
				CAST(sum(conversions) AS BIGINT) AS conversions,
				CAST(max(written_at) AS BIGINT) AS written_at,
				CAST({last_unfinished} AS BIGINT) AS last_unfinished
			FROM writes
			WHERE {where}
			GROUP BY workspace, day
		) AS written
		LEFT JOIN (
			SELECT workspace, day, stamp, max(build) AS build
			FROM builds
			WHERE {where}
			GROUP BY workspace, day, stamp
		) AS built
		ON written.workspace = built.workspace AND written.day = built.day AND written.stamp = built.stamp
		WHERE {wanted}
		ORDER BY written.workspace, written.day`, with{
		"now": s.dialect.Now, "last_unfinished": cmp.Or(s.dialect.LastUnfinished, "max(written_at)"), "where": where, "wanted": wanted,
	})
	var days []dayState
	err := s.engine.Query(ctx, sql, nil, func(row Row) error {
		var d dayState
		err := row.Scan(&d.Workspace, &d.Number, &d.stamp, &d.unfinished, &d.conversions, &d.quietMillis, &d.unfinishedMillis, &d.build)
		if s.plain {
			d.build = noBuild
		}
		days = append(days, d)
		return err
	})
	return days, err
}

// daysOf returns the days in a query's range that have been written to, oldest first.
func (s *Store) daysOf(ctx context.Context, q Query) ([]dayState, error) {
	first, last := DayNumber(q.From), DayNumber(q.To.Add(-time.Millisecond))
	return s.days(ctx, fmt.Sprintf("workspace = %d AND day BETWEEN %d AND %d", q.Workspace, first, last), false)
}

// StaleDay is a UTC day of one workspace that has been written to since its rollup was built.
type StaleDay struct {
	Workspace int64
	Start     time.Time
	// Stamp changes with every write to the day.
	Stamp int64
	// Writing is true while a write to the day may still land.
	Writing bool
	// Quiet is the time since the last write.
	Quiet time.Duration
}

// StaleDays returns the days whose rollups are missing or out of date, by workspace and then oldest first.
func (s *Store) StaleDays(ctx context.Context) ([]StaleDay, error) {
	days, err := s.days(ctx, "true", true)
	stale := make([]StaleDay, len(days))
	for i, d := range days {
		stale[i] = StaleDay{
			Workspace: d.Workspace, Start: dayStart(d.Number), Stamp: d.stamp,
			Writing: d.writing(),
			Quiet:   time.Duration(d.quietMillis) * time.Millisecond,
		}
	}
	return stale, err
}

// onDays is the condition that a raw row falls on one of the days.
func onDays(days []dayState) string {
	numbers := make([]int64, len(days))
	for i, d := range days {
		numbers[i] = d.Number
	}
	return among("day", numbers)
}

// inBuilds is the condition that a rollup's row belongs to the present build of one of the days, given oldest first.
func inBuilds(days []dayState) string {
	builds := make([]int64, len(days))
	for i, d := range days {
		builds[i] = d.build
	}
	return fmt.Sprintf("day BETWEEN %d AND %d AND %s", days[0].Number, days[len(days)-1].Number, among("build", builds))
}

// split divides days into those with a present rollup that is usable, and the rest.
func split(days []dayState, usable func(dayState) bool) (rolled, raw []dayState) {
	for _, d := range days {
		if d.build != noBuild && usable(d) {
			rolled = append(rolled, d)
		} else {
			raw = append(raw, d)
		}
	}
	return rolled, raw
}

func always(dayState) bool { return true }

// ConversionWrites is 1 for a change to some tables that leaves the clicks alone, and otherwise 0.
func ConversionWrites(tables []string) int {
	if len(tables) == 1 && tables[0] == "conversions" {
		return 1
	}
	return 0
}
