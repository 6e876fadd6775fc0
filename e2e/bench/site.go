package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

// site is an install with links, and the traffic for them.
type site struct {
	*harness.Process
	b        *bench
	links    int
	requests string
	// answered is how many redirects wrk has seen, and sent how many it may have caused: it leaves a request open on
	// each connection when it stops.
	answered, sent int64
}

// newSite starts "serve" on the server's core.
func (b *bench) newSite(args ...string) (*site, error) {
	p, err := b.process("serve", args...)
	if err != nil {
		return nil, err
	}
	s := &site{Process: p, b: b, links: sized(b, 10_000, 100_000)}
	p.Wrapper = serverCore()
	if err := p.Start(); err != nil {
		return nil, err
	}
	b.progress("creating %d links", s.links)
	if err := b.createTrafficLinks(p.Client, s.links); err != nil {
		return nil, err
	}
	s.requests, err = b.writeTraffic(s.links)
	return s, err
}

// newSpoolingSite starts a redirector whose Kafka is away, so that every click stays in its spool.
func (b *bench) newSpoolingSite(stack *cluster.Stack) (*site, error) {
	s, err := b.newSite("--mysql", stack.MySQL)
	if err != nil {
		return nil, err
	}
	nowhere, err := harness.FreeAddress()
	if err != nil {
		return nil, err
	}
	if err := s.Stop(); err != nil {
		return nil, err
	}
	s.Args = []string{"redirector", "--mysql", stack.MySQL, "--kafka", nowhere}
	return s, s.Start()
}

// visit sends the traffic for some seconds.
func (s *site) visit(seconds int) (load, error) {
	l, err := s.b.redirects(serverOf(s.Process), seconds, s.requests)
	s.answered, s.sent = s.answered+l.answered, s.sent+l.answered+connections
	return l, err
}

// warm checks where a link leads, and sends traffic until every link is cached.
func (s *site) warm() error {
	s.b.progress("filling the cache")
	reply, err := s.Do(s.b.ctx, http.MethodGet, s.LinksURL+"/"+trafficSlug(7), nil)
	if err != nil || reply.Answer() != "302 "+trafficURL(7) {
		return fmt.Errorf("a link answers %s: %w", reply.Answer(), err)
	}
	s.answered, s.sent = s.answered+1, s.sent+1
	seconds := sized(s.b, 1, 6)
	return s.b.await("the cache to fill", 5*time.Minute, 0, func() (bool, error) {
		l, err := s.visit(seconds)
		seconds += (seconds + 1) / 2
		return l.answered > int64(s.links*visitsPerLink), err
	})
}

// drain waits until the spool is empty.
func (s *site) drain() error {
	return s.b.await("the spool to drain", 10*time.Minute, 50*time.Millisecond, func() (bool, error) {
		backlog, err := s.ReadMetric(s.b.ctx, "hoptrail_spool_backlog_bytes")
		return backlog == 0, err
	})
}

// redirected returns how many redirects the running process says that it has given.
func (s *site) redirected() (int64, error) {
	count, err := s.ReadMetric(s.b.ctx, `hoptrail_redirector_responses_total{status="302"}`)
	return int64(count), err
}

// checkCounted fails unless the statistics hold exactly these redirects, and wrk's count agrees.
func (s *site) checkCounted(redirected int64) error {
	if err := s.drain(); err != nil {
		return err
	}
	var summary harness.Summary
	if err := s.b.call(s.Client, http.MethodGet, "/stats/summary", nil, &summary); err != nil {
		return err
	}
	if counted := summary.Clicks + summary.Bots; counted != redirected || counted < s.answered || counted > s.sent {
		return fmt.Errorf("%d clicks are counted, of %d redirects; wrk saw %d and sent at most %d", counted, redirected, s.answered, s.sent)
	}
	s.b.progress("all %d redirects are counted", redirected)
	return nil
}

// checkAllCounted is checkCounted for a site whose process has not been restarted.
func (s *site) checkAllCounted() error {
	redirected, err := s.redirected()
	if err != nil {
		return err
	}
	return s.checkCounted(redirected)
}
