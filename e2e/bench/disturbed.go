package main

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// benchDisturbed measures the redirects of "serve" on one core while something else wants that core too.
func benchDisturbed(b *bench) error {
	s, err := b.newSite()
	if err != nil {
		return err
	}
	if err := s.warm(); err != nil {
		return err
	}
	var calm loads
	for _, d := range []struct {
		what    string
		disturb func(seconds int) error
	}{
		{"undisturbed", func(int) error { return nil }},
		{"while four heavy reports run", s.runReports},
		{"while unknown slugs pour in", s.askForUnknownSlugs},
	} {
		b.progress("redirects %s", d.what)
		runs, memory, err := s.visitDuring(d.disturb)
		if err != nil {
			return fmt.Errorf("%s: %w", d.what, err)
		}
		if calm == nil {
			calm = runs
			b.report(row{what: "Memory of `serve` under full load", figure: showBytes(memory)})
			continue
		}
		b.report(row{
			what: "p99 of redirects " + d.what + ", beside undisturbed", figure: showTime(runs.p99()), baseline: showTime(calm.p99()),
			ratio: float64(runs.p99()) / float64(calm.p99()), target: goal("no errors", true), // One would have ended the run.
		})
		b.report(row{what: "… their rate", figure: showRate(runs.rate()), baseline: showRate(calm.rate()), ratio: runs.rate() / calm.rate()})
		b.report(row{what: "… the process's memory", figure: showBytes(memory)})
	}
	return s.checkAllCounted()
}

// visitDuring repeats runs of traffic beside a disturbance, and also returns the most memory held at the end of one.
func (s *site) visitDuring(disturb func(seconds int) error) (runs loads, memory int64, err error) {
	seconds := sized(s.b, 2, 8)
	for range sized(s.b, 1, 3) {
		if err := s.drain(); err != nil {
			return nil, 0, err
		}
		disturbed := make(chan error, 1)
		go func() { disturbed <- disturb(seconds + 1) }()
		l, visitErr := s.visit(seconds)
		held, memoryErr := residentMemory(s.PID())
		if err := errors.Join(visitErr, memoryErr, <-disturbed); err != nil {
			return nil, 0, err
		}
		runs, memory = append(runs, l), max(memory, held)
	}
	return runs, memory, nil
}

// runReports keeps asking for breakdowns of all the clicks so far, with a filter that no rollup can answer.
func (s *site) runReports(seconds int) error {
	deadline := time.Now().Add(time.Duration(seconds) * time.Second)
	dimensions := []string{"link", "country", "browser", "referrer"}
	failures := make([]error, len(dimensions))
	var readers sync.WaitGroup
	for i, by := range dimensions {
		readers.Go(func() {
			for failures[i] == nil && time.Now().Before(deadline) {
				path := fmt.Sprintf("/stats/breakdown?by=%s&tz=Asia/Kathmandu&device.not=tablet&utm_source.not=%d", by, time.Now().UnixNano())
				failures[i] = s.b.call(s.Client, http.MethodGet, path, nil, nil)
			}
		})
	}
	readers.Wait()
	return errors.Join(failures...)
}

func (s *site) askForUnknownSlugs(seconds int) error {
	l, err := s.b.wrk(serverOf(s.Process), connections, seconds)
	if err != nil {
		return err
	}
	unavailable, err := s.ReadMetric(s.b.ctx, `hoptrail_redirector_responses_total{status="503"}`)
	if err == nil && (l.refused != l.answered || unavailable > 0) {
		err = fmt.Errorf("of %d unknown slugs, %d were redirected and %.0f got 503", l.answered, l.answered-l.refused, unavailable)
	}
	s.b.progress("unknown slugs were answered at %s", showRate(l.rate()))
	return err
}
