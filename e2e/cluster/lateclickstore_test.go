//go:build cluster

package cluster_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

type pipelineReport struct {
	AsOf    time.Time `json:"as_of"`
	Dropped int64
	Stages  []struct{ Trouble string }
}

func TestAServerThatWaitsForClickHouseHoldsAsOfBackAndReportsItsLosses(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"directly", "through Kafka"} {
		t.Run(way, func(t *testing.T) {
			s := cluster.Fresh(t)
			if way == "directly" {
				s.Kafka = ""
			}
			api := s.Start(t, "api")
			l := api.Create(t, harness.Object{"url": "https://example.com/"})
			cutOff := *s
			clickHouse := interpose(t, &cutOff.ClickHouse)
			p := cutOff.Prepare(t, "serve", "--spool-size", "2KB")
			harness.Must(t, p.Launch())
			awaitReadiness(t, p, "waiting for the click store")
			const visits = 50
			for range visits {
				p.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
			}
			clicked := time.Now()
			dropped, err := p.ReadMetric(t.Context(), "hoptrail_spool_dropped_clicks_total")
			harness.Must(t, err)
			if dropped == 0 || dropped == visits {
				t.Fatalf("the spool should take some of the clicks, and dropped %v", dropped)
			}
			pipeline := func() pipelineReport { return harness.Get[pipelineReport](t, api.Client, "/admin/pipeline") }
			harness.Eventually(t, patience, "dropped", int64(dropped), func() int64 { return pipeline().Dropped })
			harness.Equal(t, "as_of is before the waiting clicks", pipeline().AsOf.Before(clicked), true)
			harness.Must(t, p.Stop())
			harness.Equal(t, "as_of is before them after a stop", pipeline().AsOf.Before(clicked), true)

			harness.Must(t, p.Launch())
			awaitReadiness(t, p, "waiting for the click store")
			harness.Must(t, clickHouse.Start())
			awaitAsOf(t, api.Client)
			harness.Equal(t, "stored", harness.Get[harness.Summary](t, api.Client, "/stats/summary").Clicks, visits-int64(dropped))
			harness.Equal(t, "dropped", pipeline().Dropped, int64(dropped))
		})
	}
}

func TestAStuckStageShowsInReadinessTheMetricsAndTheAPIUntilItMoves(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	s.Kafka = ""
	clickHouse := interpose(t, &s.ClickHouse)
	harness.Must(t, clickHouse.Start())
	p := s.Start(t, "serve")
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	expect := func(readiness, trouble string, stuck float64) {
		t.Helper()
		awaitReadiness(t, p, readiness)
		harness.Equal(t, "the stage's trouble", harness.Get[pipelineReport](t, p.Client, "/admin/pipeline").Stages[0].Trouble, trouble)
		stages, err := p.ReadMetric(t.Context(), `hoptrail_pipeline_troubled_stages{trouble="stuck"}`)
		harness.Must(t, err)
		harness.Equal(t, "stuck stages", stages, stuck)
	}
	clickHouse.Stop()
	p.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
	expect("the spool is stuck", "stuck", 1)
	failing, err := p.ReadMetric(t.Context(), `hoptrail_job_failing{name="link_totals"}`)
	harness.Must(t, err)
	harness.Equal(t, "the job that counts the links' totals is failing", failing, 1)

	harness.Must(t, clickHouse.Start())
	expect("ready", "", 0)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
}
