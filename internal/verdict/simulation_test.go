package verdict

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/hoptrail/hoptrail/pkg/click"
)

// The thresholds were chosen on the seeds 1 to 10. Tune on those, and score on others.
var (
	firstSeed = flag.Uint64("first-seed", 101, "the first seed of the simulated mailings")
	seeds     = flag.Uint64("seeds", 5, "how many seeds to simulate")
)

type score struct{ clicks, flagged int }

func (s score) percent() float64 { return 100 * float64(s.flagged) / float64(s.clicks) }

// simulate stores requests in a dozen batches and judges after each. A tenth come a batch late, as from a backlog.
func simulate(t *testing.T, requests []request) *install {
	in := newInstall(t)
	var late []click.Event
	for batch := range slices.Chunk(requests, len(requests)/12+1) {
		events := late
		late = nil
		for _, r := range batch {
			if r.ID%10 == 0 {
				late = append(late, r.Event)
			} else {
				events = append(events, r.Event)
			}
		}
		in.add(events)
		in.run()
	}
	in.add(late)
	in.run()
	return in
}

func TestSimulatedMailingsHaveTheirScannersFoundAndTheirPeopleSpared(t *testing.T) {
	scores := map[string]score{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		requests := mailings(seed)
		stored := simulate(t, requests).stored()
		equal(t, "people and bots", len(stored), len(requests))
		for _, r := range requests {
			side := map[bool]string{false: "people", true: "scanners"}[r.scanner]
			for _, name := range []string{side, side + ": " + r.kind} {
				s := scores[name]
				if s.clicks++; stored[r.ID].Bot != "" {
					s.flagged++
				}
				scores[name] = s
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(scores)) {
		t.Logf("%-40s %7d of %7d flagged, %7.3f%%", name, scores[name].flagged, scores[name].clicks, scores[name].percent())
	}
	if found, wronged := scores["scanners"].percent(), scores["people"].percent(); found < 95 || wronged > 0.1 {
		t.Errorf("%.2f%% of scanners' clicks were found, and %.3f%% of people's flagged; want at least 95%% and at most 0.1%%", found, wronged)
	}
}
