package main

import (
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
)

// benchRedirector measures the redirector role while its Kafka is down, so that every click stays in the spool.
func benchRedirector(b *bench) error {
	stack, err := b.newStack()
	if err != nil {
		return err
	}
	s, err := b.newSpoolingSite(stack)
	if err != nil {
		return err
	}
	seconds := sized(b, 1, 5)
	ours, theirs, err := b.besideNginx(s, sized(b, 3, 9), seconds, func() (load, error) { return s.visit(seconds) })
	if err != nil {
		return err
	}
	if err := s.collectAndCheck(stack); err != nil {
		return err
	}
	b.reportRate("Redirector on one core, every click spooled, beside nginx", ours, theirs, atLeast(1))
	b.reportP99(ours, theirs, atMost(2))
	return nil
}

// collectAndCheck is checkAllCounted for a spooling site.
func (s *site) collectAndCheck(stack *cluster.Stack) error {
	redirected, err := s.redirected()
	if err != nil {
		return err
	}
	s.b.progress("collecting the spool")
	s.Kill()
	s.Args, s.Wrapper = []string{"serve", "--mysql", stack.MySQL}, nil
	if err := s.Start(); err != nil {
		return err
	}
	return s.checkCounted(redirected)
}

// benchServe measures the whole process.
func benchServe(b *bench) error {
	s, err := b.newSite()
	if err != nil {
		return err
	}
	seconds := sized(b, 2, 15)
	ours, theirs, err := b.besideNginx(s, sized(b, 2, 3), seconds, func() (load, error) { return s.visitUntilStored(seconds) })
	if err != nil {
		return err
	}
	if err := s.checkAllCounted(); err != nil {
		return err
	}
	b.reportRate("Whole `serve` on one core, until every click is stored, beside nginx", ours, theirs, atLeast(0.8))
	return nil
}

// visitUntilStored is visit, but lasts until the last click is stored, so that a backlog earns nothing.
func (s *site) visitUntilStored(seconds int) (load, error) {
	if err := s.drain(); err != nil {
		return load{}, err
	}
	l, err := s.visit(seconds)
	if err != nil {
		return l, err
	}
	stopped := time.Now()
	before, _ := cpuTime(s.PID()) // wrk has just read it.
	if err := s.drain(); err != nil {
		return l, err
	}
	after, err := cpuTime(s.PID())
	s.b.progress("%s while wrk ran; the last click was stored %s later", showRate(l.rate()), showTime(time.Since(stopped)))
	l.took, l.cpu = l.took+time.Since(stopped), l.cpu+after-before
	return l, err
}

// besideNginx runs nginx and a measurement in turn, so that both meet the same moods of the machine.
func (b *bench) besideNginx(s *site, repeats, seconds int, measure func() (load, error)) (ours, theirs loads, err error) {
	nginx, err := b.startNginx()
	if err != nil {
		return nil, nil, err
	}
	if err := s.warm(); err != nil {
		return nil, nil, err
	}
	for range repeats {
		our, err := measure()
		if err != nil {
			return nil, nil, err
		}
		if err := s.awaitRest(); err != nil {
			return nil, nil, err
		}
		their, err := b.redirects(nginx, seconds, s.requests)
		if err != nil {
			return nil, nil, err
		}
		b.progress("%s, p99 %s; nginx %s, p99 %s", showRate(our.rate()), showTime(our.p99), showRate(their.rate()), showTime(their.p99))
		ours, theirs = append(ours, our), append(theirs, their)
	}
	return ours, theirs, nil
}

// awaitRest waits until the process has done its background work, which would otherwise slow nginx on the same core.
func (s *site) awaitRest() error {
	last := -time.Hour
	return s.b.await("the process to rest", 5*time.Minute, 300*time.Millisecond, func() (bool, error) {
		used, err := cpuTime(s.PID())
		resting := used-last <= 10*time.Millisecond
		last = used
		return resting, err
	})
}

// reportRate also gives the processor time, which still tells servers apart when wrk is the slower side.
func (b *bench) reportRate(what string, ours, theirs loads, aim target) {
	b.report(row{what: what, figure: showRate(ours.rate()), baseline: showRate(theirs.rate()), ratio: ours.rate() / theirs.rate(), target: aim})
	b.report(row{
		what: "… its processor time per request", figure: showTime(ours.cpuEach()), baseline: showTime(theirs.cpuEach()),
		ratio: float64(ours.cpuEach()) / float64(theirs.cpuEach()),
	})
}

func (b *bench) reportP99(ours, theirs loads, aim target) {
	b.report(row{what: "… its p99", figure: showTime(ours.p99()), baseline: showTime(theirs.p99()), ratio: float64(ours.p99()) / float64(theirs.p99()), target: aim})
}
