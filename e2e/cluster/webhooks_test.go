//go:build cluster

package cluster_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
)

func TestWebhooksAreDeliveredInACluster(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	s.More = append(s.More, hooksuite.Env...)
	c := s.StartAll(t)
	s.Start(t, "api")
	var suite sync.WaitGroup
	defer suite.Wait()
	suite.Go(func() { hooksuite.Run(t, c.Client) })

	// The last visit is a person's, so everything before it has been decided when it arrives.
	h := hooksuite.Add(t, c.Client, harness.Object{"events": []string{"click"}}, hooksuite.OK)
	for i := range 10 {
		c.Create(t, harness.Object{"url": "https://example.com/", "slug": fmt.Sprint("mailed", i)})
	}
	for i := range 10 {
		c.Visit(t, fmt.Sprint("/mailed", i), "X-Forwarded-For", harness.London, "Accept-Language", "en")
	}
	c.Visit(t, "/mailed3", "X-Forwarded-For", "89.160.20.112", "Accept-Language", "sv")
	h.Expect(t, "click mailed3")
}

func TestEachEventArrivesUnderOneIDWhicheverRoleIsKilled(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	s.More = append(s.More, hooksuite.Env...)
	c := s.StartAll(t)
	// The first API process has the deliveries' lease, and this one takes it over.
	second := s.Start(t, "api")
	hooksuite.Crash(t, c.Client, 1, c.Redirector, c.API, c.Collector, second)
}
