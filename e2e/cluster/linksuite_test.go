//go:build cluster

package cluster_test

import (
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/linksuite"
)

func TestLinksKeepTheirPromisesAcrossTwoRedirectors(t *testing.T) {
	s := cluster.Fresh(t)
	c := s.StartAll(t)
	linksuite.Run(t, c.Client, s.Start(t, "redirector").Client)
}

func TestANewLimitCountsTheClicksThatWaitInASpoolAndInKafka(t *testing.T) {
	const destination = "https://example.com/offer"
	s := cluster.Fresh(t)
	api, collector, shipping := s.Prepare(t, "api"), s.Prepare(t, "collector"), s.Prepare(t, "redirector")
	kafka := interpose(t, &s.Kafka)
	cutOff := s.Prepare(t, "redirector")
	cluster.StartTogether(t, api, shipping, cutOff)
	l := api.Create(t, harness.Object{"slug": "sixty", "url": destination})
	harness.Equal(t, "answers before the limit", linksuite.Answers(t, "/sixty", 50, shipping.Client, cutOff.Client), map[string]int{"302 " + destination: 50})

	saved := api.Call(t, http.MethodPatch, "/links/"+l.ID, harness.Object{"max_clicks": 60})
	harness.Equal(t, "with no collector", harness.Decode[linksuite.Limit](t, saved, http.StatusOK), linksuite.Limit{Counting: true})
	harness.Equal(t, "answers meanwhile", linksuite.Answers(t, "/sixty", 4, shipping.Client, cutOff.Client), map[string]int{"302 " + destination: 4})

	// Half of the 50 have reached Kafka. The four visits since count once, though two of them are now stored too.
	harness.Must(t, collector.Start())
	api.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: 27, Visitors: 1})
	linksuite.AwaitLimit(t, api.Client, l, linksuite.Limit{Used: 29, Counting: true})

	harness.Must(t, kafka.Start())
	linksuite.AwaitLimit(t, api.Client, l, linksuite.Limit{Used: 54})
	harness.Equal(t, "answers after it", linksuite.Answers(t, "/sixty", 30, shipping.Client, cutOff.Client), map[string]int{"302 " + destination: 6, "410": 24})
}
