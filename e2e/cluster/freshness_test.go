//go:build cluster

package cluster_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAsOfWaitsForEveryClickThatIsStillOnItsWay(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	c := s.StartAll(t)
	l := c.Create(t, harness.Object{"url": "https://example.com/"})
	cutOff := *s
	kafka := interpose(t, &cutOff.Kafka)
	stranded := cutOff.Start(t, "redirector")

	clicks := int64(0)
	// held makes a click that cannot arrive, checks that as_of stays before it, and that it is counted once as_of moves on.
	held := func(why string, at harness.Client, meanwhile, release func()) {
		t.Helper()
		awaitAsOf(t, c.Client)
		meanwhile()
		at.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
		clicked := time.Now()
		// Three rounds of reports and samples pass in this time.
		for time.Since(clicked) < 3*time.Second {
			summary := harness.Get[struct {
				Clicks int64
				AsOf   time.Time `json:"as_of"`
			}](t, c.Client, "/stats/summary")
			if summary.Clicks != clicks || summary.AsOf.After(clicked) {
				t.Fatalf("%s: %+v, for a click at %v", why, summary, clicked)
			}
			time.Sleep(200 * time.Millisecond)
		}
		release()
		awaitAsOf(t, c.Client)
		clicks++
		harness.Equal(t, why, harness.Get[harness.Summary](t, c.Client, "/stats/summary").Clicks, clicks)
	}
	held("a spool cannot ship", stranded.Client, func() {}, func() {
		stranded.Kill()
		harness.Must(t, kafka.Start())
		harness.Must(t, stranded.Start())
	})
	held("the collector is down", c.Client, func() { harness.Must(t, c.Collector.Stop()) }, func() { harness.Must(t, c.Collector.Start()) })

	// A redirector that has drained and left holds nothing back.
	stranded.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
	harness.Must(t, stranded.Stop())
	awaitAsOf(t, c.Client)
	harness.Equal(t, "clicks", harness.Get[harness.Summary](t, c.Client, "/stats/summary").Clicks, 3)
}
