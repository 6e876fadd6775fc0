package clickstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const (
	// Small days are rebuilt together, since a rebuild has a fixed cost.
	rebuildRows = 200_000
	rebuildDays = 64

	// neverWritten is the stamp of a day before its first write, so it matches no day that is rolled up. A build is first
	// recorded with it, which no reader uses, and which lets Outdated find the rows of a build that crashed.
	neverWritten = 0
)

// Rebuild rolls up the first few of some days from StaleDays, which must not be Writing. It returns how many of the
// days it took, which is at least one even if it fails.
//
// Rows are written under new build numbers that readers learn only from the last statement, and use only while a day
// keeps the stamp that it had before the scan. So neither a crash, nor a write in the meantime, nor a second builder
// can make an answer wrong.
func (s *Store) Rebuild(ctx context.Context, days []StaleDay) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	days, err := s.portion(ctx, days)
	if err != nil {
		return 1, err
	}
	// A day's build is its number added to a random base, so one statement can write the builds of several days.
	base := 1<<32 + rand.Int64N(1<<62)
	for _, sql := range s.statement().build(days, base) {
		if err := s.engine.Exec(ctx, sql); err != nil {
			return len(days), fmt.Errorf("roll up the days from %s: %w", days[0].Start.Format(time.DateOnly), err)
		}
	}
	return len(days), nil
}

// build returns the statements that roll up some days of one workspace, in the order in which they must run.
func (b *statement) build(days []StaleDay, base int64) []string {
	workspace := days[0].Workspace
	var numbers []int64
	var begun, finished []string
	for _, day := range days {
		number := DayNumber(day.Start)
		row := func(stamp int64) string {
			return fmt.Sprintf("(%d, %d, %d, %d)", workspace, number, base+number, stamp)
		}
		numbers, begun, finished = append(numbers, number), append(begun, row(neverWritten)), append(finished, row(day.Stamp))
	}
	record := func(rows []string) string {
		return "INSERT INTO builds (workspace, day, build, stamp) VALUES " + strings.Join(rows, ", ")
	}
	insert := func(table, columns, query string) string {
		return fill(`
			INSERT INTO {table} (workspace, build, {columns})
			SELECT {workspace} AS workspace, {base} + day AS build, {columns}
			FROM (
				{query}
			) AS summarized`, with{"table": table, "columns": columns, "workspace": workspace, "base": base, "query": query})
	}
	where := fmt.Sprintf("workspace = %d AND %s", workspace, among("day", numbers))
	const rollupColumns = "day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors"
	statements := []string{
		record(begun),
		insert("slots", "day, traffic, time, clicks, arrivals, departures", b.slots(where)),
	}
	dimensions := storedDimensions(importedLinks)
	for some := range slices.Chunk(dimensions, cmp.Or(b.DimensionsAtOnce, len(dimensions))) {
		statements = append(statements, insert("rollups", rollupColumns, b.rollups(where, some)))
	}
	return append(statements,
		insert("rollups", rollupColumns, b.sourceRollups(where)),
		insert("credits", "day, link, time, domain, currency, amount, is_first,\n"+textColumns(), b.credits(where, "true")),
		insert("earnings", "day, dimension, value, number, is_bot, currency, conversions, converted, revenue",
			b.earnings(fmt.Sprintf("%s AND build = %d + day", where, base))),
		record(finished),
	)
}

// portion returns as many of the first days as make one rebuild.
func (s *Store) portion(ctx context.Context, days []StaleDay) ([]StaleDay, error) {
	var numbers []int64
	for _, day := range days[:min(len(days), rebuildDays)] {
		if day.Workspace != days[0].Workspace || day.Writing {
			break
		}
		numbers = append(numbers, DayNumber(day.Start))
	}
	if len(numbers) == 0 {
		return nil, errors.New("a day cannot be rolled up while it is being written to")
	}
	rows := map[int64]int64{}
	sql := fmt.Sprintf("SELECT day, CAST(count(*) AS BIGINT) AS stored FROM clicks WHERE workspace = %d AND %s GROUP BY day", days[0].Workspace, among("day", numbers))
	err := s.engine.Query(ctx, sql, nil, func(row Row) error {
		var day, count int64
		err := row.Scan(&day, &count)
		rows[day] = count
		return err
	})
	taken, total := 1, rows[numbers[0]]
	for ; taken < len(numbers) && total+rows[numbers[taken]] <= rebuildRows; taken++ {
		total += rows[numbers[taken]]
	}
	return days[:taken], err
}

// Outdated returns the builds that no new answer uses: those replaced, overtaken by a write, unfinished or crashed.
func (s *Store) Outdated(ctx context.Context) ([]int64, error) {
	var builds []int64
	sql := fill(`
		SELECT DISTINCT build FROM builds
		WHERE build NOT IN (
			SELECT max(built.build) AS present_build
			FROM builds AS built
			JOIN (
				SELECT workspace, day, CAST(sum(begun + finished) AS BIGINT) AS stamp FROM writes GROUP BY workspace, day
			) AS written
			ON written.workspace = built.workspace AND written.day = built.day AND written.stamp = built.stamp
			GROUP BY built.workspace, built.day
		)`, nil)
	err := s.engine.Query(ctx, sql, nil, func(row Row) error {
		var build int64
		err := row.Scan(&build)
		builds = append(builds, build)
		return err
	})
	return builds, err
}

// Discard deletes builds. Each must have been outdated for longer than TimeLimit.
func (s *Store) Discard(ctx context.Context, builds []int64) error {
	for some := range slices.Chunk(builds, eraseAtOnce) {
		if err := s.engine.Delete(ctx, []string{"slots", "rollups", "credits", "earnings", "builds"}, among("build", some), nil); err != nil {
			return err
		}
	}
	return nil
}
