package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
)

func arm(name string, clicks, visitors, converting int64) Arm {
	return Arm{Variant: link.Variant{Name: name, Weight: 50}, Counts: clickstore.Counts{Clicks: clicks, Visitors: visitors}, Converting: converting}
}

func TestTheIntervalIsWilsons(t *testing.T) {
	for _, c := range []struct{ hits, n, low, high float64 }{{10, 100, 0.0552, 0.1744}, {0, 20, 0, 0.1611}, {20, 20, 0.8389, 1}} {
		if low, high := wilson(c.hits/c.n, c.n); math.Abs(low-c.low) > 1e-4 || math.Abs(high-c.high) > 1e-4 {
			t.Errorf("%v of %v: got %.4f to %.4f", c.hits, c.n, low, high)
		}
	}
}

func TestAWinnerIsNamedOnlyOnGoodEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		arms []Arm
		want string
	}{
		"a clear lead":                 {[]Arm{arm("A", 1000, 1000, 50), arm("B", 1000, 1000, 100)}, "B"},
		"a small lead":                 {[]Arm{arm("A", 1000, 1000, 50), arm("B", 1000, 1000, 60)}, ""},
		"a lucky start":                {[]Arm{arm("A", 10, 10, 0), arm("B", 10, 10, 10)}, ""},
		"a few people clicking a lot":  {[]Arm{arm("A", 1000, 40, 2), arm("B", 1000, 40, 4)}, ""},
		"one person clicking a lot":    {[]Arm{arm("A", 100, 100, 30), arm("B", 259, 109, 33)}, ""},
		"a close third":                {[]Arm{arm("A", 1000, 1000, 50), arm("B", 1000, 1000, 100), arm("C", 1000, 1000, 95)}, ""},
		"a rival that has had no turn": {[]Arm{arm("A", 1000, 1000, 50), arm("B", 0, 0, 0)}, ""},
		"no rival":                     {[]Arm{arm("A", 1000, 1000, 50)}, ""},
	} {
		if got := judge(c.arms).Winner; got != c.want {
			t.Errorf("%s: the winner is %q, want %q", name, got, c.want)
		}
	}
}

func TestEqualVariantsRarelyGetAWinner(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	const experiments, visitors = 2000, 500
	wins := 0
	for range experiments {
		arms := []Arm{arm("A", visitors, visitors, 0), arm("B", visitors, visitors, 0)}
		for i := range 2 * visitors {
			if random.Float64() < 0.1 {
				arms[i%2].Converting++
			}
		}
		if judge(arms).Winner != "" {
			wins++
		}
	}
	if wins > experiments/100 {
		t.Fatalf("%d of %d experiments with equal variants got a winner", wins, experiments)
	}
}
