// Package sequential decides whether one variant of an A/B test converts best, in a way that stays valid however often
// someone looks.
//
// Two variants are compared by a mixture sequential probability ratio test. Its ratio says how much better the counts
// are explained by some difference than by none. If there is none, the chance that the ratio ever reaches r is about
// 1/r at most, and half of that for each direction.
package sequential

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const (
	// risk is the greatest share of tests that ever name a winner which is not the best.
	risk = 0.05
	// spread is the standard deviation of the differences that are looked for, in log odds. The risk holds for any
	// value. This one finds large differences early, and costs small ones about a fifth more visitors than their best.
	spread = 0.5
	// fewestVisitors keeps the approximation away from the smallest counts, where it is poor.
	fewestVisitors = 30
	// mostVisitors is where the search for the visitors needed gives up.
	mostVisitors = 1_000_000_000
)

// Arm is what one variant has seen. Weight is its share of the visitors to come.
type Arm struct {
	Visitors, Converting, Weight float64
}

func (a Arm) rate() float64 { return a.Converting / max(a.Visitors, 1) }

// racing is false for a variant that was paused before it had a real turn, which could otherwise never be beaten.
func (a Arm) racing() bool { return a.Weight > 0 || a.Visitors >= fewestVisitors }

// Winner returns the index of the arm that beats every other, or -1.
func Winner(arms []Arm) int {
	rivals := slices.DeleteFunc(slices.Clone(arms), func(a Arm) bool { return !a.racing() })
	if len(rivals) < 2 || slices.ContainsFunc(rivals, func(a Arm) bool { return a.Visitors < fewestVisitors }) {
		return -1
	}
	slices.SortFunc(rivals, func(a, b Arm) int { return cmp.Compare(b.rate(), a.rate()) })
	// A wrong winner must beat the truly best variant, in one direction. Each variant gets an equal part of the risk of that.
	bar := math.Log(float64(len(arms)) / (2 * risk))
	for _, other := range rivals[1:] {
		if rivals[0].rate() == other.rate() || logRatio(rivals[0], other) < bar {
			return -1
		}
	}
	return slices.Index(arms, rivals[0])
}

// logRatio is the logarithm of the mixture's ratio for two arms whose rates differ.
//
// The binomial likelihood stands where the usual formula has half the square of a z-score. They agree for large counts,
// but a z-score makes far too much of two or three early conversions in an arm with a small weight.
func logRatio(a, b Arm) float64 {
	both := Arm{Visitors: a.Visitors + b.Visitors, Converting: a.Converting + b.Converting}
	information := both.rate() * (1 - both.rate()) * a.Visitors * b.Visitors / both.Visitors
	r := information * spread * spread
	return (logLikelihood(a)+logLikelihood(b)-logLikelihood(both))*r/(1+r) - math.Log1p(r)/2
}

// logLikelihood is that of an arm's counts at its own rate.
func logLikelihood(a Arm) float64 {
	rate := a.rate()
	if rate == 0 || rate == 1 {
		return 0
	}
	return a.Converting*math.Log(rate) + (a.Visitors-a.Converting)*math.Log1p(-rate)
}

// Needed returns how many more visitors, over all arms, would give a winner if every arm kept its rate. It reports
// false if no number would, as when the best two are level or an arm has had no visitor to tell its rate by.
func Needed(arms []Arm) (int, bool) {
	var weights float64
	for _, a := range arms {
		if a.racing() && a.Visitors == 0 {
			return 0, false
		}
		weights += a.Weight
	}
	later := make([]Arm, len(arms))
	more := sort.Search(mostVisitors, func(more int) bool {
		for i, a := range arms {
			visitors := a.Visitors + float64(more)*a.Weight/max(weights, 1)
			later[i] = Arm{Visitors: visitors, Converting: a.rate() * visitors, Weight: a.Weight}
		}
		return Winner(later) >= 0
	})
	return more, more < mostVisitors
}
