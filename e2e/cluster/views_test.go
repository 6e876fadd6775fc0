//go:build cluster

package cluster_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheCollectorRollsUpAViewThatWasSlowInTheAPI(t *testing.T) {
	stack := cluster.Fresh(t)
	// A smaller workspace gets no rollups of views.
	harness.Succeeds(t, "conversions", stack.Env(), "demo", "--data", t.TempDir(), "--clicks", "200000")
	api := stack.Start(t, "api")
	db, err := stack.OpenClickHouse()
	harness.Must(t, err)
	defer db.Close()

	date := func(daysAgo int) string { return time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly) }
	view := fmt.Sprintf("?from=%s&to=%s&traffic=all&country=US&country=DE&device.not=desktop", date(30), date(2))
	type counts struct{ Clicks, Visitors, Conversions int64 }
	// No machine answers with this many buckets quickly.
	harness.Get[struct{}](t, api.Client, "/stats/timeseries"+view+"&interval=minute&compare=previous")
	raw := harness.Get[struct{ Selected counts }](t, api.Client, "/stats/summary"+view).Selected
	if raw.Clicks == 0 || raw.Conversions == 0 {
		t.Fatalf("the view has only %+v", raw)
	}

	// A changed verdict would put its day's rollups out of date for a while, so the sample counts as judged.
	_, err = db.Exec(fmt.Sprintf("INSERT INTO %[1]s.judged SELECT workspace, day, sum(begun + finished) FROM %[1]s.writes GROUP BY workspace, day", stack.Name))
	harness.Must(t, err)
	collector := stack.Start(t, "collector")
	harness.Eventually(t, 3*time.Minute, "days of the view that are rolled up", 29, func() (days int) {
		harness.Must(t, db.QueryRow(fmt.Sprintf(`
			SELECT uniqExact(day) FROM %[1]s.builds
			WHERE scope IN (SELECT scope FROM %[1]s.scopes) AND content = 'clicks' AND valid_at <> 0 AND toDate(day) BETWEEN '%[2]s' AND '%[3]s'`,
			stack.Name, date(30), date(2))).Scan(&days))
		return days
	})
	harness.Must(t, collector.Stop())
	_, err = db.Exec("TRUNCATE TABLE " + stack.Name + ".clicks")
	harness.Must(t, err)
	harness.Equal(t, "the view, with no raw click left", harness.Get[struct{ Selected counts }](t, api.Client, "/stats/summary"+view).Selected, raw)
}
