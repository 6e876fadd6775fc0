package main

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// benchIdle measures a lightly used "serve": how soon a click is in the statistics, and the memory that it then rests in.
func benchIdle(b *bench) error {
	p, err := b.process("serve")
	if err != nil {
		return err
	}
	if err := p.Start(); err != nil {
		return err
	}
	if err := b.createTrafficLinks(p.Client, 1); err != nil {
		return err
	}
	var delays []time.Duration
	for clicks := range sized[int64](b, 7, 41) {
		time.Sleep(rand.N(500 * time.Millisecond)) // Otherwise each click would come just after a batch.
		clicked := time.Now()
		if _, err := p.Do(b.ctx, http.MethodGet, p.LinksURL+"/"+trafficSlug(0), nil, "User-Agent", harness.Browser); err != nil {
			return err
		}
		err := b.await("the click to show", time.Minute, 20*time.Millisecond, func() (bool, error) {
			var summary harness.Summary
			err := b.call(p.Client, http.MethodGet, "/stats/summary", nil, &summary)
			return summary.Clicks == clicks+1, err
		})
		if err != nil {
			return err
		}
		delays = append(delays, time.Since(clicked))
	}
	time.Sleep(sized(b, 3*time.Second, 30*time.Second))
	memory, err := residentMemory(p.PID())
	if err != nil {
		return err
	}
	private, err := ownMemory(p.PID())
	if err != nil {
		return err
	}
	longest := slices.Max(delays)
	b.report(row{
		what: "From a click to the statistics: median, longest", figure: showTime(median(delays)) + ", " + showTime(longest),
		target: goal("2 s or less", longest <= 2*time.Second),
	})
	b.report(row{what: "Idle memory of `serve`, resident", figure: showBytes(memory), target: goal("100 MB or less", memory <= 100e6)})
	b.report(row{what: "… without the program's own file, whose pages the kernel can drop", figure: showBytes(private)})
	return nil
}
