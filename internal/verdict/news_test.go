package verdict

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestVerdictsReachedRoundByRoundAreThoseOfOneLookAtTheWholeDay(t *testing.T) {
	later := func(by time.Duration) func(int, *click.Event) {
		return func(_ int, e *click.Event) { e.Time = e.Time.Add(by) }
	}
	events := slices.Concat(
		// A gateway that goes on for longer than a round reads, and one whose sweeps lie within its first minutes.
		opening(400, 2600*time.Millisecond),
		opening(150, time.Second/2, from("81.2.69.2")), opening(120, 4*time.Second, from("81.2.69.2"), later(80*time.Second)),
		// A sweep that later clicks show to be a crowd's, and sweeps all over the day.
		opening(8, time.Second, from("81.2.69.3")), opening(12, 5*time.Second, from("81.2.69.3"), later(15*time.Second)),
	)
	for i := range 2 * mostStretches {
		events = append(events, opening(8, time.Second, from("81.2.69.4"), later(time.Duration(i)*20*time.Minute))...)
	}
	slices.SortFunc(events, func(a, b click.Event) int { return a.Time.Compare(b.Time) })
	whole, stepwise := newInstall(t), newInstall(t)
	whole.add(events)
	whole.run()
	random := rand.New(rand.NewPCG(5, 6))
	var late []click.Event
	for batch := range slices.Chunk(events, 60) {
		var prompt []click.Event
		for _, e := range batch {
			if random.IntN(8) == 0 {
				late = append(late, e)
			} else {
				prompt = append(prompt, e)
			}
		}
		stepwise.add(prompt)
		stepwise.run()
	}
	stepwise.add(late)
	stepwise.run()
	equal(t, "kinds of verdict", slices.Sorted(maps.Keys(whole.verdicts())), []string{"person", "scanner gateway", "scanner sweep", "scanner sweep gateway"})
	equal(t, "verdicts", stepwise.verdicts(), whole.verdicts())
}
