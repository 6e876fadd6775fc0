package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// pageLoad is one opening of the analytics page. Its times are in milliseconds from the page's first request.
type pageLoad struct {
	// Answered is the end of the last answer, and Drawn when the chart, the map and the cards were all there.
	Answered, Drawn float64
	// Total is what the tile of clicks showed.
	Total int64
}

// benchPageLoad opens the unfiltered analytics page in Chromium, in turn with that of another build.
func benchPageLoad(b *bench) error {
	earlier := os.Getenv(earlierSetting)
	if earlier == "" {
		b.progress("nothing to compare with, since %s is not set", earlierSetting)
		return nil
	}
	current, err := dashboardBinary(b)
	if err != nil {
		return err
	}
	script := exec.CommandContext(b.ctx, "node", "support/page-load.js", strconv.Itoa(sized(b, 7, 15)), harness.OwnerEmail, harness.Password)
	script.Dir, script.Stderr = filepath.Join(harness.Root(), "e2e", "browser"), os.Stderr
	var totals [2]harness.Summary
	for i, program := range []string{current, earlier} {
		p, err := b.newSampleSite(program, sized(b, 150_000, 10_000_000))
		if err != nil {
			return err
		}
		if err := b.call(p.Client, http.MethodGet, "/stats/summary", nil, &totals[i]); err != nil {
			return err
		}
		script.Args = append(script.Args, p.AdminURL)
	}
	b.progress("measuring")
	output, err := script.Output()
	if err != nil {
		return fmt.Errorf("page-load.js: %w", err)
	}
	var builds [2]struct{ First, Again []pageLoad }
	if err := json.Unmarshal(output, &builds); err != nil {
		return err
	}
	for i, build := range builds {
		for _, load := range append(build.First, build.Again...) {
			if load.Total != totals[i].Clicks {
				return fmt.Errorf("a page showed %d clicks, not %d", load.Total, totals[i].Clicks)
			}
		}
	}
	report := func(what string, now, before []pageLoad, of func(pageLoad) float64, want target) {
		figure, baseline := medianTime(now, of), medianTime(before, of)
		b.report(row{"The analytics page in Chromium, beside the earlier build: " + what, showTime(figure), showTime(baseline), over(figure, baseline), want})
	}
	answered, drawn := func(l pageLoad) float64 { return l.Answered }, func(l pageLoad) float64 { return l.Drawn }
	report("first visit, to the last answer", builds[0].First, builds[1].First, answered, atMost(0.5))
	report("first visit, until all is drawn", builds[0].First, builds[1].First, drawn, target{})
	report("later visit, to the last answer", builds[0].Again, builds[1].Again, answered, target{})
	report("later visit, until all is drawn", builds[0].Again, builds[1].Again, drawn, target{})
	return nil
}

func medianTime(loads []pageLoad, of func(pageLoad) float64) time.Duration {
	times := make([]time.Duration, len(loads))
	for i, load := range loads {
		times[i] = time.Duration(of(load) * float64(time.Millisecond))
	}
	return median(times)
}

// dashboardBinary returns the checkout's binary. With DRAFT set it serves dashboard/.draft, as in the browser tests.
func dashboardBinary(b *bench) (string, error) {
	if os.Getenv("DRAFT") == "" {
		return harness.Binary()
	}
	program, draft := filepath.Join(b.dir, "hoptrail-draft"), filepath.Join(harness.Root(), "dashboard", ".draft")
	build := exec.CommandContext(b.ctx, "go", "build", "-ldflags=-w -X 'github.com/hoptrail/hoptrail/dashboard.draft="+draft+"'", "-o", program, "./cmd/hoptrail")
	build.Dir, build.Stderr = harness.Root(), os.Stderr
	return program, build.Run()
}

// newSampleSite has a binary load its own sample and serve it, with an owner who can sign in.
func (b *bench) newSampleSite(program string, clicks int) (*harness.Process, error) {
	b.program = program
	p, err := b.process("serve")
	if err != nil {
		return nil, err
	}
	demo, err := harness.Command()
	if err != nil {
		return nil, err
	}
	load := exec.CommandContext(b.ctx, program, "demo", "--data", p.Data, "--clicks", strconv.Itoa(clicks))
	load.Env = demo.Env
	b.progress("loading %d clicks with %s", clicks, program)
	if output, err := load.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("hoptrail demo: %w: %s", err, output[max(0, len(output)-500):])
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	var token []string
	err = b.await("the set-up link", time.Minute, 50*time.Millisecond, func() (bool, error) {
		token = regexp.MustCompile(`/setup\?token=(\w+)`).FindStringSubmatch(p.Output())
		return token != nil, nil
	})
	if err != nil {
		return nil, errors.Join(err, errors.New(p.Output()))
	}
	return p, b.call(p.Anonymous(), http.MethodPost, "/setup", harness.Object{"token": token[1], "email": harness.OwnerEmail, "password": harness.Password}, nil)
}
