package clicksql

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hoptrail/hoptrail/pkg/stats"
)

// Rebuild builds the rollup of a day that StaleDays returned as settled. Its rows are written under a new build number
// that readers learn only from the last statement, and use only while the day keeps the stamp that it had before the
// scan. So neither a crash, nor a write in the meantime, nor a second builder can make an answer wrong.
func (s *Store) Rebuild(ctx context.Context, day stats.StaleDay) error {
	if !day.Settled {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	b := s.statement()
	build, number := 1+rand.Int64N(math.MaxInt64), DayNumber(day.Start)
	where := fmt.Sprintf("workspace = %d AND day = %d", day.Workspace, number)
	name := fmt.Sprintf("%d, %d, %d", day.Workspace, number, build)
	for _, sql := range []string{
		// No day has the stamp 0. This row lets the remains of a crashed build be found.
		fmt.Sprintf("INSERT INTO builds SELECT %s, 0", name),
		fmt.Sprintf("INSERT INTO slots SELECT %s, * FROM (%s) AS counted", name, b.slots(where, number)),
		fmt.Sprintf("INSERT INTO rollups SELECT %s, * FROM (%s) AS counted", name, b.rollups(where)),
		fmt.Sprintf("INSERT INTO credits (build, workspace, day, link, time, domain, %s, currency, amount, is_first) SELECT %d, * FROM (%s) AS credited",
			textColumns(), build, b.credit(where, "true")),
		fmt.Sprintf("INSERT INTO builds SELECT %s, %d", name, day.Stamp),
	} {
		if err := s.engine.Exec(ctx, sql); err != nil {
			return fmt.Errorf("roll up %s: %w", day.Start.Format("2006-01-02"), err)
		}
	}
	return nil
}

// slots counts, for each quarter of an hour and kind of traffic, the clicks and the visitors first and last seen.
func (b *statement) slots(where string, day int64) string {
	slot := func(instant string) string {
		return fmt.Sprintf("%d + %d * %s", day*dayMillis, slotMillis, b.divide(fmt.Sprintf("(%s - (%d))", instant, day*dayMillis), slotMillis))
	}
	var parts []string
	for traffic, condition := range map[stats.Traffic]string{stats.Human: isHuman, stats.Bots: isBot, stats.All: "true"} {
		rows := fmt.Sprintf("clicks%s WHERE %s AND %s", b.Final, where, condition)
		parts = append(parts,
			fmt.Sprintf("SELECT '%s' AS traffic, %s AS slot, count(*) AS c, 0 AS a, 0 AS d FROM %s GROUP BY slot", traffic, slot("time"), rows),
			fmt.Sprintf(`SELECT '%s', CASE WHEN side = 0 THEN arrived ELSE departed END, 0, CASE WHEN side = 0 THEN n ELSE 0 END, CASE WHEN side = 1 THEN n ELSE 0 END
				FROM (SELECT arrived, departed, count(*) AS n
					FROM (SELECT %s AS arrived, %s AS departed FROM %s AND visitor <> 0 GROUP BY visitor) AS visits GROUP BY arrived, departed) AS stays
				CROSS JOIN (SELECT 0 AS side UNION ALL SELECT 1) AS sides`, traffic, slot("min(time)"), slot("max(time)"), rows))
	}
	return "SELECT traffic, slot, sum(c), sum(a), sum(d) FROM (" + union(parts) + ") AS parts GROUP BY traffic, slot"
}

// rollups counts clicks and visitors for each value of each dimension.
func (b *statement) rollups(where string) string {
	count := func(dimension stats.Dimension, value, number, key, where string) string {
		return fmt.Sprintf(`SELECT '%s' AS dimension, %s AS value, %s AS number, count(*) FILTER (WHERE %s) AS hc, count(*) FILTER (WHERE %s) AS bc,
			%s AS hv, %s AS bv, %s AS av FROM clicks%s WHERE %s GROUP BY %s`,
			dimension, value, bigint(number), isHuman, isBot, visitorsWhere(isHuman), visitorsWhere(isBot), visitorsWhere("true"), b.Final, where, key)
	}
	parts := []string{
		count(stats.ByLink, "''", "link", "link", where),
		count(importedLinks, "''", "link", "link", where+" AND imported"),
		count(stats.ByDomain, "''", "domain", "domain", where),
	}
	for _, a := range stats.Attributes {
		column := `"` + string(a.Name) + `"`
		parts = append(parts, count(a.Name, column, "0", column, where))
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
