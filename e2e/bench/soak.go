package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// benchSoak sends clicks to "serve" in rounds, kills it at random, and lets its disk fill and clear.
//
// Only the process knows how many redirects it gave, since wrk leaves requests open when it stops. So a kill comes just
// after a round has ended and that number has been read, while the collector is still storing the round's clicks.
func benchSoak(b *bench) error {
	p, err := b.process("serve")
	if err != nil {
		return err
	}
	disk, err := harness.NewDisk(p, 3<<30)
	if err != nil {
		return err
	}
	b.cleanup(func() { p.Kill(); _ = disk.Close() }) // The disk goes with this process in any case.
	p.Args = append(p.Args, "--memory", "1GiB")
	s := &site{Process: p, b: b, links: 10_000}
	if err := errors.Join(p.Start(), b.createTrafficLinks(p.Client, s.links)); err != nil {
		return err
	}
	if s.requests, err = b.writeTraffic(s.links); err != nil {
		return err
	}
	k := &soak{site: s, disk: disk, random: rand.New(rand.NewPCG(1, 2))}
	wanted := sized[int64](b, 1_000_000, 20_000_000)
	// The last third has no kills, so that a leak has time to show.
	for k.total() < wanted*2/3 {
		if err := k.round(true); err != nil {
			return err
		}
	}
	for k.memory = nil; k.total() < wanted; {
		if err := k.round(false); err != nil {
			return err
		}
	}
	return k.finish()
}

type soak struct {
	*site
	disk   *harness.Disk
	random *rand.Rand
	// earlier counts the redirects of the runs that were killed, and current those of this one.
	earlier, current int64
	kills, fills     int
	full             bool
	memory           []int64
}

func (k *soak) total() int64 { return k.earlier + k.current }

func (k *soak) round(mayKill bool) (err error) {
	switch {
	case k.full && k.random.IntN(2) == 0:
		k.full, err = false, k.disk.Free()
	case !k.full && k.random.IntN(8) == 0:
		k.full, err = true, k.disk.Fill(k.random.Int64N(40<<20))
		k.fills++
	}
	if err != nil {
		return err
	}
	peak, err := peakDuring(k.PID(), func() error {
		_, err := k.visit(1 + k.random.IntN(3))
		return err
	})
	if err != nil {
		return err
	}
	k.memory = append(k.memory, peak)
	last := int64(-1)
	err = k.b.await("the last requests to be answered", time.Minute, 100*time.Millisecond, func() (done bool, err error) {
		k.current, err = k.redirected()
		done, last = k.current == last, k.current
		return done, err
	})
	k.b.progress("%d redirects, %s, %d kills, disk full: %t", k.total(), showBytes(peak), k.kills, k.full)
	if err != nil || !mayKill || k.random.IntN(3) > 0 {
		return err
	}
	time.Sleep(time.Duration(k.random.Int64N(int64(500 * time.Millisecond))))
	k.Kill()
	k.earlier, k.current = k.total(), 0
	k.kills++
	if err := k.Launch(); err != nil {
		return err
	}
	// On a full disk the process may be right to say that it is not ready, so its answers are what counts.
	return k.b.await("the restart", time.Minute, 20*time.Millisecond, func() (bool, error) {
		return k.b.call(k.Client, http.MethodGet, "/admin/pipeline", nil, nil) == nil, nil
	})
}

func (k *soak) finish() error {
	if err := errors.Join(k.disk.Free(), k.drain()); err != nil {
		return err
	}
	var summary harness.Summary
	var status struct{ Dropped int64 }
	err := errors.Join(k.b.call(k.Client, http.MethodGet, "/stats/summary", nil, &summary), k.b.call(k.Client, http.MethodGet, "/stats/status", nil, &status))
	stored := summary.Clicks + summary.Bots
	if err != nil || stored+status.Dropped != k.total() || k.total() < k.answered || k.total() > k.sent {
		return errors.Join(err, fmt.Errorf("%d clicks are stored and %d dropped, of %d redirects; wrk saw %d and sent at most %d", stored, status.Dropped, k.total(), k.answered, k.sent))
	}
	k.b.report(row{
		what:   fmt.Sprintf("Soak with %d kills and %d full disks: stored + dropped, beside the redirects", k.kills, k.fills),
		figure: fmt.Sprintf("%d + %d", stored, status.Dropped), baseline: fmt.Sprint(k.total()), target: goal("equal", true),
	})
	half := len(k.memory) / 2
	first, second := slices.Max(k.memory[:half+1]), slices.Max(k.memory[half:])
	k.b.report(row{
		what: "… peak memory after the last kill: second half, beside the first", figure: showBytes(second), baseline: showBytes(first),
		ratio: float64(second) / float64(first), target: atMost(1.1),
	})
	return nil
}
