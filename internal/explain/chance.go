package explain

import (
	"cmp"
	"math"
	"slices"
)

const (
	// falseAlarms is the chance allowed to all the single values of a search together, and again to all its pairs.
	falseAlarms = 0.01
	// usualDrift is the drift that is assumed until a dimension's own values show another, and usualWeight is how many
	// values it counts for. At 0.04, a value commonly grows 20% more or less than the others.
	usualDrift, usualWeight = 0.04, 4
	// A drift is measured on the largest values that have enough events, if there are enough of those.
	fewestValues, mostValues, fewestEvents = 5, 40, 20
)

// chance is how much a metric varies with no cause. It varies in two ways that Poisson's law leaves out. Events come in
// clumps, since one person clicks twice and orders differ in size, which matters for small segments. And each value of
// a dimension drifts by some percent from one period to the next, which matters for large ones.
type chance struct {
	// unit is the amount of an average event: 1 for a count, and the average order for revenue.
	unit float64
	// clump is the variance of a count as a multiple of Poisson's.
	clump float64
}

// counts returns a tally in average events. Revenue that refunds have made negative counts as none.
func (c chance) counts(t tally) (now, before float64) {
	return max(t.now, 0) / c.unit, max(t.before, 0) / c.unit
}

// clumpOf is larger for a segment whose orders are large, so that one big order does not pass for many.
func (c chance) clumpOf(t tally) float64 {
	now, before := c.counts(t)
	return c.clump * max(1, (now+before)/max(t.events, 1))
}

// covers reports whether a change is within two standard deviations of none.
func (c chance) covers(t tally) bool {
	size := (math.Abs(t.now) + math.Abs(t.before)) / c.unit
	return math.Abs(t.change())/c.unit <= 2*math.Sqrt(c.clump*size)
}

// growth is the logarithm of now over before, kept finite by half an event on each side.
func (c chance) growth(t tally) float64 {
	now, before := c.counts(t)
	return math.Log((now + 0.5) / (before + 0.5))
}

// fit says how much better the numbers are described if a part grew at one rate and the rest of the whole at another.
// It is the G statistic of that two-by-two table, and is greatest for the part that holds all of a cause and no more.
func (c chance) fit(part, whole tally) float64 {
	xLogX := func(x float64) float64 { return x * math.Log(max(x, math.SmallestNonzeroFloat32)) }
	likelihood := func(t tally) float64 {
		now, before := c.counts(t)
		return xLogX(now) + xLogX(before) - xLogX(now+before)
	}
	rest := whole.minus(part)
	both := tally{now: max(part.now, 0) + max(rest.now, 0), before: max(part.before, 0) + max(rest.before, 0)}
	return max(0, 2*(likelihood(part)+likelihood(rest)-likelihood(both)))
}

// surprise is by how many standard deviations a part outgrew the rest of the whole. It is negative if the part lagged.
func (c chance) surprise(part, whole tally, drift float64) float64 {
	fit, lead := c.fit(part, whole), c.growth(part)-c.growth(whole.minus(part))
	if fit == 0 || lead == 0 {
		return 0
	}
	// Each term is a variance over the squared lead. The first comes from the fit, which stays right near zero counts.
	return math.Copysign(1/math.Sqrt(c.clumpOf(part)/fit+drift/(lead*lead)), lead)
}

// drift estimates the variance of growth among the values of a dimension, beyond what Poisson's law gives. It reads the
// calmer two thirds of the values, so a few real causes do not raise it. It is false if there are too few values.
func (c chance) drift(rows []row) (float64, bool) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.events < fewestEvents })
	if len(rows) < fewestValues {
		return usualDrift, false
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.events, a.events) })
	rows = rows[:min(len(rows), mostValues)]
	growths, excesses := make([]float64, len(rows)), make([]float64, len(rows))
	for i, r := range rows {
		growths[i] = c.growth(r.tally)
	}
	usual := quantile(growths, 0.5)
	for i, r := range rows {
		now, before := c.counts(r.tally)
		// Two thirds of a normal distribution lie within about one standard deviation.
		excesses[i] = (growths[i]-usual)*(growths[i]-usual) - (1/(now+0.5) + 1/(before+0.5))
	}
	n := float64(len(rows))
	// An estimate from few values is often too low, so it is raised the more, the fewer they are.
	measured := max(0, quantile(excesses, 2.0/3)) * (1 + 10/n)
	return (n*measured + usualWeight*usualDrift) / (n + usualWeight), true
}

func quantile(numbers []float64, q float64) float64 {
	return slices.Sorted(slices.Values(numbers))[int(q*float64(len(numbers)-1))]
}

// bar is the surprise that one of so many tried segments must pass, by Bonferroni's correction.
func bar(tried int) float64 {
	return math.Sqrt2 * math.Erfinv(1-2*falseAlarms/float64(max(tried, 1)))
}
