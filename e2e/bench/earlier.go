package main

import "os"

// earlierSetting names a hoptrail binary to compare this checkout with.
const earlierSetting = "HOPTRAIL_BENCH_EARLIER"

// benchEarlier measures the redirector and "serve" in turn with those of another build.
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
		what    string
		newSite func() (*site, error)
		measure func(*site, int) (load, error)
	}{
		{"Redirector", newRedirector, (*site).visit},
		{"Whole `serve`", func() (*site, error) { return b.newSite() }, (*site).visitUntilStored},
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
		for turn := range 2 * sized(b, 7, 11) {
			// Each goes first in every other pair.
			i := (turn + turn/2) % 2
			if err := sites[1-i].awaitRest(); err != nil {
				return err
			}
			l, err := role.measure(sites[i], sized(b, 2, 4))
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], l)
		}
		sites[0].Kill()
		sites[1].Kill()
		b.reportRate(role.what+" on one core, beside the earlier build", runs[0], runs[1], atLeast(0.95))
		b.reportP99(runs[0], runs[1], target{})
	}
	return nil
}
