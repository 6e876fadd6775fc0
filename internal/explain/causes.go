package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// cause is a segment with its tally.
type cause struct {
	segment
	tally
}

// findCauses returns the segments that account for the change of a whole view, the largest first. Earlier dimensions
// win ties.
func findCauses(ctx context.Context, all source, whole tally, dimensions []clickstore.Dimension, clump float64) ([]cause, error) {
	s := search{
		source: all, whole: whole, dimensions: dimensions,
		chance:    chance{unit: (math.Abs(whole.now) + math.Abs(whole.before)) / max(whole.events, 1), clump: clump},
		direction: math.Copysign(1, whole.change()), least: leastShare * math.Abs(whole.change()),
	}
	if rounded(whole.change()) == 0 {
		return nil, nil
	}
	causes, err := s.behindTheTotal(ctx)
	if err != nil || len(causes) > 0 || whole.now == 0 || whole.before == 0 {
		return causes, err
	}
	return s.hiddenByTheRest(ctx)
}

// dropCountercurrent takes away a value that moved against the total, if it fits better than any that moved with it.
// Beside a link that broke, every other value would seem to have risen.
func (s *search) dropCountercurrent(ctx context.Context) error {
	if s.whole.now == 0 || s.whole.before == 0 || s.covers(s.whole) {
		return nil
	}
	if err := s.survey(ctx); err != nil {
		return err
	}
	against := *s
	against.direction = -s.direction
	var best row
	for _, d := range s.dimensions {
		for _, r := range s.tables[d] {
			if s.fitsBetter(r.tally, best.tally, margin) && (s.leads(r, s.least) || against.leads(r, s.least) && against.standsOut(r)) {
				best = r
			}
		}
	}
	if s.direction*best.change() < 0 {
		s.source, s.whole = remainder{s.source, segment{best.Term}}, s.whole.minus(best.tally)
	}
	return nil
}

// behindTheTotal returns the segments that moved the total. It finds the one that fits best, takes its clicks away, and
// searches what is left.
func (s search) behindTheTotal(ctx context.Context) ([]cause, error) {
	all, whole := s.source, s.whole
	if err := s.dropCountercurrent(ctx); err != nil {
		return nil, err
	}
	var causes []cause
	for len(causes) < maxCauses && s.direction*s.whole.change() > s.least && !s.covers(s.whole) {
		best, err := s.best(ctx)
		if err != nil {
			return nil, err
		}
		if best.segment == nil {
			break
		}
		// The search saw only what earlier causes left of the segment. What is reported is all that its filters select.
		full, err := all.total(ctx, best.segment)
		if err != nil {
			return nil, err
		}
		mostlyNew := math.Abs(best.change()) > math.Abs(full.change())/2
		if !mostlyNew || s.direction*full.change() < s.least {
			break
		}
		causes = append(causes, cause{best.segment, full})
		if whole.now == 0 || whole.before == 0 {
			break
		}
		s.source, s.whole = remainder{s.source, best.segment}, s.whole.minus(best.tally)
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(math.Abs(b.change()), math.Abs(a.change())) })
	return causes, nil
}

// hiddenByTheRest returns a segment whose rise or fall does not show in the total, since everything else drifted the
// other way. Traffic that only moved from one segment to another is no such cause.
func (s search) hiddenByTheRest(ctx context.Context) ([]cause, error) {
	s.least = max(s.least, leastHidden*max(math.Abs(s.whole.now), math.Abs(s.whole.before)))
	directions := []float64{-s.direction}
	if s.covers(s.whole) {
		directions = append(directions, s.direction)
	}
	var found cause
	for _, s.direction = range directions {
		best, err := s.best(ctx)
		if err != nil {
			return nil, err
		}
		if s.fitsBetter(best.tally, found.tally, 1) {
			found = best
		}
	}
	if found.segment == nil {
		return nil, nil
	}
	s.source, s.whole = remainder{s.source, found.segment}, s.whole.minus(found.tally)
	s.direction, s.least = -math.Copysign(1, found.change()), math.Abs(found.change())/2
	if gainer, err := s.best(ctx); err != nil || gainer.segment != nil {
		return nil, err
	}
	return []cause{found}, nil
}
