package clickstore

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
)

const (
	// Small days are rebuilt together, since a rebuild has a fixed cost.
	rebuildRows = 200_000
	rebuildDays = 64

	// neverWritten is the stamp of a day before its first write, so it matches no day that is rolled up. A build is first
	// recorded with it, which no reader uses, and which lets Outdated find the rows of a build that crashed.
	neverWritten = 0

	// rollupFormat must be raised with any change to what a build holds. All days are then rolled up again.
	rollupFormat = 1
)

// content is what a build holds.
type content string

const (
	// ofClicks is slots and rollups. It is valid at one stamp of the day's clicks.
	ofClicks content = "clicks"
	// ofConversions is earnings, and credits if its scope is everything. It is valid at one stamp of the whole day.
	ofConversions content = "conversions"
	// noRepeats has no rows. It says that at one stamp of the day's clicks, none was stored twice.
	noRepeats content = "no repeats"
)

// buildVersion changes with the code that makes builds, with the dimensions, and with the names of sources.
func buildVersion() int64 {
	return 1 + int64(crc32.ChecksumIEEE(fmt.Append(nil, rollupFormat, textColumns(), sourceSQL())))
}

// published is the condition that a row of builds names a finished build that this code can read.
func (s *Store) published() string {
	return fmt.Sprintf("version = %d AND valid_at <> %d", s.version, neverWritten)
}

// Rebuild rolls up the first few of some days from StaleDays, which must not be Writing. It returns how many of the
// days it took, which is at least one even if it fails.
//
// Rows are written under new build numbers that readers learn only from the last statement, and use only while a day
// keeps the stamp that it had before the scan. So neither a crash, nor a write in the meantime, nor a second builder
// can make an answer wrong.
func (s *Store) Rebuild(ctx context.Context, days []StaleDay) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	days = days[:min(len(days), rebuildDays)]
	if end := slices.IndexFunc(days, func(day StaleDay) bool { return day.Workspace != days[0].Workspace || day.Writing }); end == 0 {
		return 1, errors.New("a day cannot be rolled up while it is being written to")
	} else if end > 0 {
		days = days[:end]
	}
	// Counting large days takes a while, and one of them is enough.
	rows, err := s.countRows(ctx, "clicks", onStaleDays(days[:1]))
	if rows[DayNumber(days[0].Start)] >= rebuildRows {
		days = days[:1]
	} else if err == nil && len(days) > 1 {
		rows, err = s.countRows(ctx, "clicks", onStaleDays(days))
	}
	if err != nil {
		return 1, err
	}
	days = portion(days, rows, rebuildRows)
	b := s.newBuilder(Scope{Workspace: days[0].Workspace}, days)
	if b.unrepeated, err = s.findUnrepeated(ctx, b.clicks, rows); err != nil {
		return len(days), err
	}
	if len(b.conversions) > 0 {
		if b.completeTo, _, err = s.position(ctx, onStaleDays(b.conversions)); err != nil {
			return len(days), err
		}
	}
	return len(days), b.run(ctx)
}

// onStaleDays is the condition that a raw row falls on one of some days of one workspace.
func onStaleDays(days []StaleDay) string {
	numbers := make([]int64, len(days))
	for i, day := range days {
		numbers[i] = DayNumber(day.Start)
	}
	return fmt.Sprintf("workspace = %d AND %s", days[0].Workspace, among("day", numbers))
}

// countRows counts the rows of a table that meet a condition, by day.
func (s *Store) countRows(ctx context.Context, table, where string) (map[int64]int64, error) {
	rows := map[int64]int64{}
	sql := fmt.Sprintf("SELECT day, CAST(count(*) AS BIGINT) AS stored FROM %s WHERE %s GROUP BY day", table, where)
	return rows, s.engine.Query(ctx, sql, nil, func(row Row) error {
		var day, count int64
		err := row.Scan(&day, &count)
		rows[day] = count
		return err
	})
}

// portion returns the first day, and as many of the next as keep their rows within a limit.
func portion(days []StaleDay, rows map[int64]int64, limit int64) []StaleDay {
	var total int64
	for i, day := range days {
		if total += rows[DayNumber(day.Start)]; i > 0 && total > limit {
			return days[:i]
		}
	}
	return days
}

// Outdated returns the builds that no new answer uses: those replaced, overtaken by a write, evicted, unfinished, crashed
// or made by other code. A day's last credits are not overtaken by late conversions.
func (s *Store) Outdated(ctx context.Context) ([]int64, error) {
	var builds []int64
	sql := fill(`
		SELECT DISTINCT build FROM builds
		WHERE build NOT IN (
			SELECT argMax(build, (valid_at, build)) AS present_build
			FROM builds AS built
			JOIN (
				SELECT workspace, day,
					CAST(sum(begun + finished) AS BIGINT) AS whole_stamp,
					{click_stamp} AS click_stamp
				FROM writes
				GROUP BY workspace, day
			) AS written
			ON written.workspace = built.workspace AND written.day = built.day
			WHERE {published}
				AND (valid_at = CASE WHEN content = '{of_conversions}' THEN whole_stamp ELSE click_stamp END OR joined_at = click_stamp)
			GROUP BY built.workspace, built.day, scope, content
		)`, with{"click_stamp": clickStamp, "published": s.published(), "of_conversions": ofConversions})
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
	tables := []string{"slots", "rollups", "credits", "earnings", "scoped_slots", "scoped_rollups", "scoped_earnings", "builds"}
	for some := range slices.Chunk(builds, eraseAtOnce) {
		// A process of another release may still take one for present, so it loses sight of the build before the rows go.
		if err := s.engine.Delete(ctx, []string{"builds"}, among("build", some)+" AND (valid_at <> 0 OR stamp <> 0)", nil); err != nil {
			return err
		}
		if err := s.engine.Delete(ctx, tables, among("build", some), nil); err != nil {
			return err
		}
	}
	return nil
}
