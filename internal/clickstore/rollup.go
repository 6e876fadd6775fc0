package clickstore

import (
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
)

// Rebuild builds the rollups of the first of some days that StaleDays returned as settled, and returns how many of the
// days it took: at least one, also if it fails.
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
	// A day's build is its number added to a random base.
	base := 1<<32 + rand.Int64N(1<<62)
	var numbers []int64
	var begun, done []string
	for _, day := range days {
		number := DayNumber(day.Start)
		name := fmt.Sprintf("%d, %d, %d", day.Workspace, number, base+number)
		// No day has the stamp 0. Those rows let the remains of a crashed build be found.
		numbers, begun, done = append(numbers, number), append(begun, "("+name+", 0)"), append(done, fmt.Sprintf("(%s, %d)", name, day.Stamp))
	}
	b := s.statement()
	where := fmt.Sprintf("workspace = %d AND %s", days[0].Workspace, among("day", numbers))
	name := fmt.Sprintf("%d, %d + day", days[0].Workspace, base)
	for _, sql := range []string{
		"INSERT INTO builds VALUES " + strings.Join(begun, ", "),
		fmt.Sprintf("INSERT INTO slots SELECT %s, * FROM (%s) AS counted", name, b.slots(where)),
		fmt.Sprintf("INSERT INTO rollups SELECT %s, * FROM (%s) AS counted", name, b.rollups(where)),
		fmt.Sprintf("INSERT INTO credits (build, workspace, day, link, time, domain, %s, currency, amount, is_first) SELECT %d + day, * FROM (%s) AS credited",
			textColumns(), base, b.credit(where, "true")),
		fmt.Sprintf("INSERT INTO earnings SELECT %s, * FROM (%s) AS counted", name, b.earnings(fmt.Sprintf("%s AND build = %d + day", where, base))),
		"INSERT INTO builds VALUES " + strings.Join(done, ", "),
	} {
		if err := s.engine.Exec(ctx, sql); err != nil {
			return len(days), fmt.Errorf("roll up the days from %s: %w", days[0].Start.Format(time.DateOnly), err)
		}
	}
	return len(days), nil
}

// portion returns as many of the first days as make one rebuild.
func (s *Store) portion(ctx context.Context, days []StaleDay) ([]StaleDay, error) {
	var numbers []int64
	for _, day := range days[:min(len(days), rebuildDays)] {
		if day.Workspace != days[0].Workspace || !day.Settled {
			break
		}
		numbers = append(numbers, DayNumber(day.Start))
	}
	if len(numbers) == 0 {
		return nil, errors.New("a day cannot be rolled up while it is being written to")
	}
	rows := map[int64]int64{}
	sql := fmt.Sprintf("SELECT day, CAST(count(*) AS BIGINT) FROM clicks WHERE workspace = %d AND %s GROUP BY day", days[0].Workspace, among("day", numbers))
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
	err := s.engine.Query(ctx, `SELECT DISTINCT build FROM builds WHERE build NOT IN (
		SELECT max(b.build) FROM builds AS b
		JOIN (SELECT workspace, day, CAST(sum(begun + finished) AS BIGINT) AS stamp FROM writes GROUP BY workspace, day) AS w
			ON w.workspace = b.workspace AND w.day = b.day AND w.stamp = b.stamp
		GROUP BY b.workspace, b.day)`, nil, func(row Row) error {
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
