//go:build cluster

package cluster_test

import (
	"bytes"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

func TestAReplayChangesNoNumberAndRevivesNothing(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	places := filepath.Join(t.TempDir(), "cities.mmdb")
	harness.Must(t, harness.WriteMMDB(places, "GeoLite2-City", harness.Cities...))
	s.More = []string{"HOPTRAIL_GEOIP=" + places}
	c := s.StartAll(t)
	kept, purged := c.Create(t, harness.Object{"url": "https://example.com/kept"}), c.Create(t, harness.Object{"url": "https://example.com/purged"})
	for range 20 {
		for _, l := range []harness.Link{kept, purged} {
			c.Visit(t, "/"+l.Slug, "X-Forwarded-For", harness.London).Expect(t, http.StatusFound)
		}
	}
	publish(t, s, encodeClick(t, kept, time.Now().AddDate(0, 0, -3), harness.London, ""))
	c.AwaitSummary(t, "", harness.Summary{Clicks: 41, Visitors: 2})
	c.Call(t, http.MethodDelete, "/links/"+purged.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
	c.AwaitSummary(t, "", harness.Summary{Clicks: 21, Visitors: 2})

	harness.Must(t, c.Collector.Stop())
	harness.Must(t, harness.WriteMMDB(places, "GeoLite2-City", geotest.Range{CIDR: "81.2.69.0/24", Country: "FR", Region: "Normandy", City: "Rouen"}))
	replayer := s.Start(t, "collector", "--kafka-group", s.Name+"-again")
	await(t, "the topic is read again", func() bool {
		return metric(t, replayer, "hoptrail_collector_stored_total") == 21 && metric(t, replayer, "hoptrail_kafka_consumer_lag") == 0
	})
	harness.Equal(t, "summary", harness.Get[harness.Summary](t, c.Client, "/stats/summary"), harness.Summary{Clicks: 21, Visitors: 2})
	harness.Equal(t, "links", c.ClicksBy(t, "link", ""), map[string]int64{kept.ID: 21})

	c.Visit(t, "/"+kept.Slug, "X-Forwarded-For", harness.London).Expect(t, http.StatusFound)
	awaitAsOf(t, c.Client)
	harness.Equal(t, "only a new click has the new place", c.ClicksBy(t, "country", ""), map[string]int64{"GB": 21, "FR": 1})
}

func TestGarbageInTheTopicBlocksNothingAndStaysCounted(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	c := s.StartAll(t)
	l := c.Create(t, harness.Object{"url": "https://example.com/"})
	good := func() []byte { return encodeClick(t, l, time.Now(), harness.London, "") }
	garbage := [][]byte{
		nil, {}, []byte(`{"hello": "world"}`), good()[:30], bytes.Repeat([]byte{0xff}, 900_000),
		encodeClick(t, l, time.Date(9000, 1, 1, 0, 0, 0, 0, time.UTC), harness.London, ""),
	}
	for _, bad := range garbage {
		publish(t, s, bad, good())
	}
	c.AwaitSummary(t, "", harness.Summary{Clicks: 6, Visitors: 1})
	harness.Equal(t, "the collector's count", metric(t, c.Collector, "hoptrail_collector_set_aside_total"), 6)

	awaitAsOf(t, c.Client)
	harness.Must(t, c.Collector.Stop())
	harness.Must(t, c.Collector.Start())
	awaitAsOf(t, c.Client)
	harness.Equal(t, "set aside, after a restart", statusOf(t, c.Client).SetAside, 6)
	harness.Equal(t, "the API's count", metric(t, c.API, "hoptrail_pipeline_set_aside_total"), 6)
}
