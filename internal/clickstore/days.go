package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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
	// stamp is the day's write counter. It rises when a write begins, and again when it ends. clickStamp leaves out
	// the writes that only added conversions.
	stamp, clickStamp int64
	// unfinished counts the writes that have begun and not ended, and conversions those that only added conversions.
	unfinished, conversions int64
	// quietMillis is the time since the last write, and unfinishedMillis the time since the last unfinished one began.
	quietMillis, unfinishedMillis int64
	// build and earnings name the present builds of one scope's clicks and conversions, and credits the build of all
	// conversions. Each may be noBuild.
	build, earnings, credits int64
	// steady is true if all of the day's clicks are rolled up, which tells that they seldom change any more.
	steady bool
	// unrepeated is true if no click of the day is stored twice.
	unrepeated bool
}

func (d dayState) writing() bool {
	return d.unfinished > 0 && d.unfinishedMillis <= abandonedAfter.Milliseconds()
}

// clickStamp is an aggregate on the table "writes". It starts at 1, so that a day with only conversions has one too.
const clickStamp = "CAST(1 + sum(begun + finished - conversion_stamp) AS BIGINT)"

// noBuild is the build of a day that has to be read from its raw rows.
const noBuild = 0

// days returns the days that meet a condition on workspace and day, ordered by both, with the builds of all their clicks.
func (s *Store) days(ctx context.Context, where string, staleOnly bool) ([]dayState, error) {
	wanted := "true"
	if staleOnly {
		wanted = "present_build = 0 OR (conversions > 0 AND present_credits = 0)"
	}
	present := func(c content, stamp string) string {
		return fmt.Sprintf("max(CASE WHEN content = '%s' AND valid_at = %s THEN build ELSE 0 END)", c, stamp)
	}
	sql := fill(`
		SELECT workspace, day, stamp, click_stamp, unfinished, conversions, quiet_ms, unfinished_ms,
			{unrepeated} AS present_proof,
			{credits} AS present_credits,
			{clicks} AS present_build
		FROM (
			SELECT workspace, day,
				CAST(sum(begun + finished) AS BIGINT) AS stamp,
				{click_stamp} AS click_stamp,
				CAST(sum(begun - finished) AS BIGINT) AS unfinished,
				CAST(sum(conversions) AS BIGINT) AS conversions,
				CAST({now} - max(written_at) AS BIGINT) AS quiet_ms,
				CAST({now} - {last_unfinished} AS BIGINT) AS unfinished_ms
			FROM writes
			WHERE {where}
			GROUP BY workspace, day
		) AS written
		LEFT JOIN (
			SELECT workspace AS built_workspace, day AS built_day, content, valid_at, build
			FROM builds
			WHERE {where} AND scope = 0 AND {published}
		) AS built
		ON workspace = built_workspace AND day = built_day
		GROUP BY workspace, day, stamp, click_stamp, unfinished, conversions, quiet_ms, unfinished_ms
		HAVING {wanted}
		ORDER BY workspace, day`, with{
		"now": s.dialect.Now, "last_unfinished": cmp.Or(s.dialect.LastUnfinished, "max(written_at)"), "where": where, "wanted": wanted,
		"click_stamp": clickStamp, "published": s.published(), "unrepeated": present(noRepeats, "click_stamp"),
		"credits": present(ofConversions, "stamp"), "clicks": present(ofClicks, "click_stamp"),
	})
	var days []dayState
	err := s.engine.Query(ctx, sql, nil, func(row Row) error {
		var d dayState
		var proof int64
		err := row.Scan(&d.Workspace, &d.Number, &d.stamp, &d.clickStamp, &d.unfinished, &d.conversions, &d.quietMillis, &d.unfinishedMillis,
			&proof, &d.credits, &d.build)
		if s.plain {
			d.build, d.credits = noBuild, noBuild
		}
		d.earnings, d.steady, d.unrepeated = d.credits, d.build != noBuild, proof != noBuild && s.skipsRepeatChecks()
		days = append(days, d)
		return err
	})
	return days, err
}

// daysOfScopes returns some days of one workspace once for each scope, with that scope's builds.
func (s *Store) daysOfScopes(ctx context.Context, days []dayState, keys []int64) (map[int64][]dayState, error) {
	scoped := map[int64][]dayState{everything: days}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key int64) bool { return key == everything })
	for _, key := range keys {
		scoped[key] = slices.Clone(days)
		for i := range days {
			scoped[key][i].build, scoped[key][i].earnings = noBuild, noBuild
		}
	}
	if len(keys) == 0 || !slices.ContainsFunc(days, func(d dayState) bool { return d.steady }) {
		return scoped, nil
	}
	sql := fill(`
		SELECT scope, day, valid_at, build, CAST(content = '{of_clicks}' AS BOOLEAN) AS of_clicks
		FROM builds
		WHERE workspace = {workspace} AND day BETWEEN {first} AND {last} AND {scopes} AND {published}`, with{
		"of_clicks": ofClicks, "workspace": days[0].Workspace, "first": days[0].Number, "last": days[len(days)-1].Number,
		"scopes": among("scope", keys), "published": s.published(),
	})
	var key, number, validAt, build int64
	var holdsClicks bool
	return scoped, s.engine.Query(ctx, sql, nil, func(row Row) error {
		if err := row.Scan(&key, &number, &validAt, &build, &holdsClicks); err != nil {
			return err
		}
		if d := findDay(scoped[key], number); d != nil && holdsClicks && validAt == d.clickStamp {
			d.build = max(d.build, build)
		} else if d != nil && !holdsClicks && validAt == d.stamp {
			d.earnings = max(d.earnings, build)
		}
		return nil
	})
}

// findDay returns one of a workspace's days, given oldest first, or nil.
func findDay(days []dayState, number int64) *dayState {
	i, found := slices.BinarySearchFunc(days, number, func(d dayState, number int64) int { return cmp.Compare(d.Number, number) })
	if !found {
		return nil
	}
	return &days[i]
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
	// Stamp changes with every write to the day, and ClickStamp with every one that may change its clicks.
	Stamp, ClickStamp int64
	// Clicks and Conversions tell which of the two need to be rolled up.
	Clicks, Conversions bool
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
		stale[i] = d.stale()
	}
	return stale, err
}

func (d dayState) stale() StaleDay {
	return StaleDay{
		Workspace: d.Workspace, Start: dayStart(d.Number), Stamp: d.stamp, ClickStamp: d.clickStamp,
		Clicks: d.build == noBuild, Conversions: d.conversions > 0 && d.earnings == noBuild,
		Writing: d.writing(), Quiet: time.Duration(d.quietMillis) * time.Millisecond,
	}
}

// onDays is the condition that a raw row falls on one of the days.
func onDays(days []dayState) string {
	numbers := make([]int64, len(days))
	for i, d := range days {
		numbers[i] = d.Number
	}
	return among("day", numbers)
}

// inBuilds is the condition that a rollup's row belongs to the present build of the clicks of one of the days.
func inBuilds(days []dayState) string {
	return inBuildsOf(days, func(d dayState) int64 { return d.build })
}

// inCredits is inBuilds for credits.
func inCredits(days []dayState) string {
	return inBuildsOf(days, func(d dayState) int64 { return d.credits })
}

// inBuildsOf takes the days oldest first.
func inBuildsOf(days []dayState, buildOf func(dayState) int64) string {
	builds := make([]int64, len(days))
	for i, d := range days {
		builds[i] = buildOf(d)
	}
	return fmt.Sprintf("day BETWEEN %d AND %d AND %s", days[0].Number, days[len(days)-1].Number, among("build", builds))
}

// split divides days into those with a present rollup that is usable, and the rest.
func split(days []dayState, usable func(dayState) bool) (rolled, raw []dayState) {
	return partition(days, func(d dayState) bool { return d.build != noBuild && usable(d) })
}

func partition(days []dayState, holds func(dayState) bool) (those, others []dayState) {
	for _, d := range days {
		if holds(d) {
			those = append(those, d)
		} else {
			others = append(others, d)
		}
	}
	return those, others
}

func always(dayState) bool { return true }
