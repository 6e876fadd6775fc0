//go:build cluster

package cluster_test

import (
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/alertsuite"
	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAlertsAndChecksWorkInACluster(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	s.More = append(s.More, alertsuite.Env...)
	c := s.StartAll(t)
	s.Start(t, "api")
	alertsuite.Run(t, c.Client)
}

func TestTheAdminIsToldOfTroubleByAServerThatStillWaitsForClickHouse(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	s.Kafka, s.More = "", append(s.More, alertsuite.Env...)
	api := s.Start(t, "api")
	l := api.Create(t, harness.Object{"url": "https://example.com/"})
	h := alertsuite.Listen(t, api.Client, harness.Object{})
	api.Call(t, "PATCH", "/alerts", harness.Object{"pipeline": true}).Expect(t, http.StatusOK)
	harness.Must(t, api.Stop())

	cutOff := *s
	interpose(t, &cutOff.ClickHouse)
	p := cutOff.Prepare(t, "serve", "--spool-size", "2KB")
	harness.Must(t, p.Launch())
	awaitReadiness(t, p, "waiting for the click store")
	for range 50 {
		p.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
	}
	alertsuite.Await(t, h, "stage_stuck", 1)
	harness.Equal(t, "some clicks are told as dropped", alertsuite.Await(t, h, "clicks_dropped", 1).Dropped > 0, true)
}
