package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	maxCauses = 3
	// leastShare is how much of the change a segment must bring, beyond moving with the rest, to be worth a sentence.
	leastShare = 0.15
	// leastHidden is how much of the whole view a segment must gain or lose to be named when the total does not show it.
	leastHidden = 0.05
	// parents is how many single values are searched for a second dimension. Each costs two queries a dimension.
	parents = 3
	// distinct is the surprise by which a pair must differ from the rest of each of its two values.
	distinct = 2
	// margin is how much better a segment must fit than a simpler or more familiar one to take its place.
	margin = 1.03
)

// search looks for one cause in what earlier causes have left of a view.
type search struct {
	source
	chance
	whole      tally
	dimensions []clickstore.Dimension
	// direction is 1 for a rise and -1 for a fall, and least is the smallest change worth naming.
	direction, least float64

	tables map[clickstore.Dimension][]row
	drifts map[clickstore.Dimension]float64
	// values counts the single values that are large enough to be named. Several names for the same clicks are one try.
	values int
}

// best returns the segment that fits best among those that chance does not explain. It has no terms if there is none.
func (s *search) best(ctx context.Context) (cause, error) {
	if err := s.survey(ctx); err != nil {
		return cause{}, err
	}
	if s.whole.now == 0 || s.whole.before == 0 {
		return s.majority(), nil
	}
	var best cause
	var leaders []row
	for _, d := range s.dimensions {
		var leader row
		for _, r := range s.tables[d] {
			if s.fitsBetter(r.tally, leader.tally, 1) && s.leads(r, s.least/2) {
				leader = r
			}
			if s.fitsBetter(r.tally, best.tally, margin) && s.leads(r, s.least) && s.standsOut(r) {
				best = cause{segment{r.Term}, r.tally}
			}
		}
		// A value with the very numbers of another is the same clicks under a second name.
		if leader.Dimension != "" && !slices.ContainsFunc(leaders, func(r row) bool { return r.tally == leader.tally }) {
			leaders = append(leaders, leader)
		}
	}
	slices.SortStableFunc(leaders, func(a, b row) int { return cmp.Compare(s.fit(b.tally, s.whole), s.fit(a.tally, s.whole)) })
	leaders = leaders[:min(len(leaders), parents)]
	slices.SortFunc(leaders, func(a, b row) int { return s.byDimension(a.Term, b.Term) })
	for _, parent := range leaders {
		var err error
		if best, err = s.bestPair(ctx, parent, best); err != nil {
			return cause{}, err
		}
	}
	return best, nil
}

// survey splits the whole by each dimension, and drops those in which all clicks are alike.
func (s *search) survey(ctx context.Context) error {
	s.tables, s.drifts = map[clickstore.Dimension][]row{}, map[clickstore.Dimension]float64{}
	large := map[tally]bool{}
	var varied []clickstore.Dimension
	var measured []float64
	for _, d := range s.dimensions {
		rows, err := s.split(ctx, nil, d)
		if err != nil {
			return err
		}
		// The links that have no tag are in no row, so one tag is already a difference.
		if len(rows) == 0 || len(rows) == 1 && d != clickstore.ByTag {
			continue
		}
		varied, s.tables[d] = append(varied, d), rows
		if drift, known := s.drift(rows); known {
			s.drifts[d], measured = drift, append(measured, drift)
		}
		for _, r := range rows {
			if max(r.now, r.before) >= s.least {
				large[r.tally] = true
			}
		}
	}
	common := float64(usualDrift)
	if len(measured) > 0 {
		common = quantile(measured, 0.5)
	}
	s.dimensions, s.values = varied, len(large)
	for _, d := range varied {
		s.drifts[d] = max(s.drifts[d], common)
	}
	return nil
}

// bestPair returns the best pair within a single value, if it fits better than the best segment so far.
func (s *search) bestPair(ctx context.Context, parent row, best cause) (cause, error) {
	for _, d := range s.dimensions {
		if d == parent.Dimension || !slices.ContainsFunc(s.tables[d], s.couldHoldAPair) {
			continue
		}
		rows, err := s.split(ctx, segment{parent.Term}, d)
		if err != nil {
			return best, err
		}
		drift, singles := s.drifts[d], talliesOf(s.tables[d])
		if within, known := s.drift(rows); known {
			drift = max(drift, within)
		}
		for _, r := range rows {
			if !s.fitsBetter(r.tally, best.tally, margin) || !s.leads(r, s.least) {
				continue
			}
			other := row{r.Term, singles[r.Value]}
			inParent := s.direction * s.surprise(r.tally, parent.tally, drift)
			inOther := s.direction * s.surprise(r.tally, other.tally, s.drifts[parent.Dimension])
			inWhole := s.direction * s.surprise(r.tally, s.whole, drift+s.drifts[parent.Dimension])
			// If the rest of either value moved as the pair did, that value alone is the simpler account.
			needsBoth := min(inParent, inOther) > distinct
			beyondChance := s.standsOut(parent) || s.standsOut(other) || max(inParent, inOther, inWhole) > bar(s.values*s.values/2)
			if needsBoth && beyondChance {
				best = cause{slices.SortedFunc(slices.Values(segment{parent.Term, r.Term}), s.byDimension), r.tally}
			}
		}
	}
	return best, nil
}

// couldHoldAPair reports whether a value is large enough for a part of it to be named. Most dimensions have no such
// value, which saves their queries.
func (s *search) couldHoldAPair(r row) bool {
	high, low := r.now, r.before
	if s.direction < 0 {
		high, low = low, high
	}
	// Refunds can take revenue below zero.
	return r.nameable() && high-min(low, 0) >= s.least
}

// majority serves a view with nothing on one side, where no growth can be compared. It returns the link, or else the
// source, that has most of the other side.
func (s *search) majority() cause {
	for _, r := range slices.Concat(s.tables[clickstore.ByLink], s.tables[clickstore.BySource]) {
		if r.change()/s.whole.change() > 2.0/3 {
			return cause{segment{r.Term}, r.tally}
		}
	}
	return cause{}
}

// leads reports whether a value can be named, and moved at least so much further than it would have with the rest.
func (s *search) leads(r row, by float64) bool {
	if !r.nameable() {
		return false
	}
	withTheRest := r.before * math.Exp(s.growth(s.whole.minus(r.tally)))
	return s.direction*r.change() >= by && s.direction*(r.now-withTheRest) >= by
}

func (s *search) standsOut(r row) bool {
	return s.direction*s.surprise(r.tally, s.whole, s.drifts[r.Dimension]) > bar(s.values)
}

func (s *search) fitsBetter(a, b tally, factor float64) bool {
	return s.fit(a, s.whole) > factor*s.fit(b, s.whole)
}

func (s *search) byDimension(a, b Term) int {
	return slices.Index(s.dimensions, a.Dimension) - slices.Index(s.dimensions, b.Dimension)
}
