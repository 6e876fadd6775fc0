package sequential

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// run sends visitors to arms that convert at the given rates, and looks after every hundred. It returns the first
// winner, or -1, and the visitors until then.
func run(random *rand.Rand, arms []Arm, rates []float64, most int) (winner, visitors int) {
	var weights float64
	for _, a := range arms {
		weights += a.Weight
	}
	for visitors < most {
		i := 0
		for draw := random.Float64() * weights; draw >= arms[i].Weight && i < len(arms)-1; i++ {
			draw -= arms[i].Weight
		}
		if arms[i].Visitors++; random.Float64() < rates[i] {
			arms[i].Converting++
		}
		if visitors++; visitors%100 == 0 {
			if winner := Winner(arms); winner >= 0 {
				return winner, visitors
			}
		}
	}
	return -1, visitors
}

func weighted(weights ...float64) []Arm {
	arms := make([]Arm, len(weights))
	for i, weight := range weights {
		arms[i].Weight = weight
	}
	return arms
}

func TestAtMostOneInTwentyTestsOfEqualVariantsEverNamesAWinner(t *testing.T) {
	const tests, visitors = 400, 20_000
	for _, weights := range [][]float64{{1, 1}, {19, 1}, {1, 1, 1}, {14, 3, 2, 1}, slices.Repeat([]float64{1}, 10)} {
		for _, rate := range []float64{0.005, 0.05, 0.5, 0.95} {
			random, named := rand.New(rand.NewPCG(uint64(weights[0]), uint64(rate*1000))), 0
			for range tests {
				if winner, _ := run(random, weighted(weights...), slices.Repeat([]float64{rate}, len(weights)), visitors); winner >= 0 {
					named++
				}
			}
			t.Logf("weights %v, rate %v: %.2f%%", weights, rate, 100*float64(named)/tests)
			if named > tests/20 {
				t.Errorf("weights %v, rate %v: %d of %d tests named a winner", weights, rate, named, tests)
			}
		}
	}
}

func TestARealDifferenceIsFoundAfterAboutTheVisitorsThatWereForetold(t *testing.T) {
	const tests, seen = 100, 200
	for _, c := range []struct{ weights, rates []float64 }{
		{[]float64{1, 1}, []float64{0.05, 0.075}},
		{[]float64{1, 1}, []float64{0.01, 0.02}},
		{[]float64{1, 1}, []float64{0.30, 0.33}},
		{[]float64{4, 1}, []float64{0.10, 0.15}},
		{[]float64{1, 1, 1}, []float64{0.10, 0.12, 0.16}},
	} {
		start, best := weighted(c.weights...), len(c.rates)-1
		for i := range start {
			start[i].Visitors, start[i].Converting = seen*c.weights[i], seen*c.weights[i]*c.rates[i]
		}
		needed, known := Needed(start)
		random, right, took := rand.New(rand.NewPCG(7, 8)), 0, make([]int, tests)
		for i := range took {
			var winner int
			if winner, took[i] = run(random, slices.Clone(start), c.rates, 4*needed); winner == best {
				right++
			}
		}
		slices.Sort(took)
		median := took[tests/2]
		t.Logf("weights %v, rates %v: foretold %d, median %d, found in %d of %d", c.weights, c.rates, needed, median, right, tests)
		if !known || right < tests*95/100 || median < needed/2 || median > needed*5/4 {
			t.Errorf("rates %v: foretold %d, the median was %d, and %d of %d tests found the best", c.rates, needed, median, right, tests)
		}
	}
}

func TestTheRatioIsTheOneWorkedOutByHand(t *testing.T) {
	// The likelihoods differ by 9.172, and r is 0.075 × 0.925 × 500 × 0.25 = 8.672: 9.172 × 0.8966 − 2.269 / 2.
	if got := logRatio(Arm{Visitors: 1000, Converting: 50}, Arm{Visitors: 1000, Converting: 100}); math.Abs(got-7.09) > 0.01 {
		t.Errorf("got %.3f", got)
	}
}

func TestNoNumberOfVisitorsIsPromisedThatCannotBeKnown(t *testing.T) {
	for name, arms := range map[string][]Arm{
		"no visitor":              weighted(1, 1),
		"no conversion":           {{100, 0, 1}, {100, 0, 1}},
		"everyone converts":       {{100, 100, 1}, {70, 70, 1}},
		"level":                   {{100, 10, 1}, {300, 30, 1}},
		"an unvisited arm":        {{100, 10, 1}, {0, 0, 1}},
		"a close rival is paused": {{100, 11, 1}, {100, 10, 0}},
		"no rival":                {{100, 10, 1}, {0, 0, 0}},
	} {
		if more, known := Needed(arms); known {
			t.Errorf("%s: got %d", name, more)
		}
	}
}

func TestAVariantThatWasPausedAtOnceHoldsUpNoWinner(t *testing.T) {
	arms := []Arm{{3, 3, 0}, {1000, 50, 1}, {1000, 100, 1}}
	if more, known := Needed(arms); Winner(arms) != 2 || more != 0 || !known {
		t.Errorf("the winner is %d, and %d more are needed", Winner(arms), more)
	}
}
