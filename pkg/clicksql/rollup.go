package clicksql

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/pkg/stats"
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
func (s *Store) Rebuild(ctx context.Context, days []stats.StaleDay) (int, error) {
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
		"INSERT INTO builds VALUES " + strings.Join(done, ", "),
	} {
		if err := s.engine.Exec(ctx, sql); err != nil {
			return len(days), fmt.Errorf("roll up the days from %s: %w", days[0].Start.Format(time.DateOnly), err)
		}
	}
	return len(days), nil
}

// portion returns as many of the first days as make one rebuild.
func (s *Store) portion(ctx context.Context, days []stats.StaleDay) ([]stats.StaleDay, error) {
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

// slots counts, for each quarter of an hour and kind of traffic, the clicks and the visitors first and last seen.
func (b *statement) slots(where string) string {
	slot := func(instant string) string {
		return fmt.Sprintf("day * %d + %d * %s", dayMillis, slotMillis, b.divide(fmt.Sprintf("(%s - day * %d)", instant, dayMillis), slotMillis))
	}
	var parts []string
	for traffic, condition := range map[stats.Traffic]string{stats.Human: b.isHuman(), stats.Bots: b.isBot(), stats.All: "true"} {
		rows := fmt.Sprintf("clicks%s WHERE %s AND %s", b.Final, where, condition)
		parts = append(parts,
			fmt.Sprintf("SELECT day, '%s' AS traffic, %s AS slot, count(*) AS c, 0 AS a, 0 AS d FROM %s GROUP BY day, slot", traffic, slot("time"), rows),
			fmt.Sprintf(`SELECT day, '%s', CASE WHEN side = 0 THEN arrived ELSE departed END, 0, CASE WHEN side = 0 THEN n ELSE 0 END, CASE WHEN side = 1 THEN n ELSE 0 END
				FROM (SELECT day, arrived, departed, count(*) AS n
					FROM (SELECT day, %s AS arrived, %s AS departed FROM %s AND visitor <> 0 GROUP BY day, visitor) AS visits
					GROUP BY day, arrived, departed) AS stays
				CROSS JOIN (SELECT 0 AS side UNION ALL SELECT 1) AS sides`, traffic, slot("min(time)"), slot("max(time)"), rows))
	}
	return "SELECT day, traffic, slot, sum(c), sum(a), sum(d) FROM (" + union(parts) + ") AS parts GROUP BY day, traffic, slot"
}

// rollups counts clicks and visitors for each value of each dimension.
func (b *statement) rollups(where string) string {
	count := func(dimension stats.Dimension, value, number, key, where string) string {
		return fmt.Sprintf(`SELECT day, '%s' AS dimension, %s AS value, %s AS number, count(*) FILTER (WHERE %s) AS hc, count(*) FILTER (WHERE %s) AS bc,
			%s AS hv, %s AS bv, %s AS av FROM clicks%s WHERE %s GROUP BY day, %s`,
			dimension, value, bigint(number), b.isHuman(), b.isBot(), visitorsWhere(b.isHuman()), visitorsWhere(b.isBot()), visitorsWhere("true"), b.Final, where, key)
	}
	parts := []string{
		count(stats.ByLink, "''", "link", "link", where),
		count(importedLinks, "''", "link", "link", where+" AND imported"),
		count(stats.ByDomain, "''", "domain", "domain", where),
	}
	for _, a := range stats.Attributes {
		column := `"` + string(a.Name) + `"`
		if b.Coded {
			parts = append(parts, count(a.Name, "''", column, column, where))
		} else {
			parts = append(parts, count(a.Name, column, "0", column, where))
		}
	}
	return union(parts)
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
		if err := s.engine.Delete(ctx, []string{"slots", "rollups", "credits", "builds"}, among("build", some), nil); err != nil {
			return err
		}
	}
	return nil
}
