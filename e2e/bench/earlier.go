package main

import (
	"fmt"
	"math"
	"os"
)

// earlierSetting names a hoptrail binary to compare this checkout with.
const earlierSetting = "HOPTRAIL_BENCH_EARLIER"

// benchEarlier measures the redirector and "serve" in turn with those of another build. A machine's speed wanders within
// seconds, so the turns are short and many.
func benchEarlier(b *bench) error {
	program := os.Getenv(earlierSetting)
	if program == "" {
		b.progress("nothing to compare with, since %s is not set", earlierSetting)
		return nil
	}
	newRedirector := func() (*site, error) {
		stack, err := b.newStack()
		if err != nil {
			return nil, err
		}
		return b.newSpoolingSite(stack)
	}
	for _, role := range []struct {
		what           string
		pairs, seconds int
		newSite        func() (*site, error)
		measure        func(*site, int) (load, error)
	}{
		{"Redirector", sized(b, 8, 50), 1, newRedirector, (*site).visit},
		{"Whole `serve`", sized(b, 4, 30), 3, func() (*site, error) { return b.newSite() }, (*site).visitUntilStored},
	} {
		var sites [2]*site
		var runs [2]loads
		for i, program := range []string{"", program} {
			var err error
			b.program = program
			if sites[i], err = role.newSite(); err == nil {
				err = sites[i].warm()
			}
			if err != nil {
				return err
			}
		}
		for turn := range 2 * role.pairs {
			// Each goes first in every other pair.
			i := (turn + turn/2) % 2
			if err := sites[1-i].awaitRest(); err != nil {
				return err
			}
			l, err := role.measure(sites[i], role.seconds)
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], l)
		}
		sites[0].Kill()
		sites[1].Kill()
		// A median would leave out work that falls into only some of the turns.
		what := fmt.Sprintf("%s on one core, beside the earlier build, with a standard error of %.3f", role.what, standardError(runs[0], runs[1]))
		b.reportRate(what, loads{runs[0].total()}, loads{runs[1].total()}, atLeast(0.95))
		b.reportP99(runs[0], runs[1], target{})
	}
	return nil
}

// total adds up some runs, but for their p99.
func (ls loads) total() (sum load) {
	for _, l := range ls {
		sum.answered, sum.took, sum.cpu = sum.answered+l.answered, sum.took+l.took, sum.cpu+l.cpu
	}
	return sum
}

// standardError is that of the ratio of the rates of two sides, which ran in pairs.
func standardError(ours, theirs loads) float64 {
	ratio, pairs := ours.total().rate()/theirs.total().rate(), float64(len(ours))
	var squares float64
	for i := range ours {
		off := (ours[i].rate() - ratio*theirs[i].rate()) / theirs.total().rate()
		squares += off * off
	}
	return math.Sqrt(squares / (pairs - 1) / pairs)
}
