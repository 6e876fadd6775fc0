package verdict

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestAQuietClickCompletesAGatewayOrJoinsIt(t *testing.T) {
	in := newInstall(t)
	gateway := opening(100, 2600*time.Millisecond)
	gateway[99].Time = morning.Add(298 * time.Second)
	in.add(gateway[:99])
	in.run()
	equal(t, "99 links", in.verdicts(), map[string]int{"person": 99})
	in.add(gateway[99:])
	in.run()
	equal(t, "the hundredth, after 43 s", in.verdicts(), map[string]int{"scanner gateway": 100})

	fast := opening(101, 0, from("81.2.69.2"))
	fast[100].Time = morning.Add(5 * time.Minute)
	in.add(fast[:100])
	in.run()
	in.add(fast[100:])
	in.run()
	equal(t, "one more, after 5 minutes", in.verdicts(), map[string]int{"scanner gateway": 101, "scanner sweep gateway": 100})
}

func TestVerdictsDoNotDependOnWhenTheClicksArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var events []click.Event
	for visitor := range 40 {
		// Each is near a threshold: some at an even pace, and some in bursts with long pauses.
		pace, burst := time.Duration(2850+random.IntN(300))*time.Millisecond, []int{1, 1, 5, 7, 9, 40}[visitor%6]
		at := morning.Add(time.Duration(random.IntN(60_000)) * time.Millisecond)
		events = append(events, opening(95+random.IntN(15), 0, from(fmt.Sprint("81.2.70.", visitor)), func(i int, e *click.Event) {
			if i%burst == 0 {
				at = at.Add(pace * time.Duration(burst))
			}
			if e.Time = at.Add(time.Duration(i%burst) * time.Millisecond); random.IntN(20) == 0 {
				e.Time = e.Time.Add(time.Duration(random.IntN(200)-100) * time.Second)
			}
		})...)
	}
	whole := newInstall(t)
	whole.add(events)
	whole.run()
	want := whole.verdicts()
	if min(want["person"], want["scanner gateway"], want["scanner sweep"]) < 200 {
		t.Fatalf("the traffic is not near the thresholds: %v", want)
	}

	slices.SortFunc(events, func(a, b click.Event) int { return a.Time.Compare(b.Time) })
	parts := slices.Collect(slices.Chunk(events, 120))
	for _, order := range []string{"in order", "shuffled"} {
		in := newInstall(t)
		for _, part := range parts {
			in.add(part)
			in.run()
		}
		equal(t, order, in.verdicts(), want)
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	}
}
