package explain

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Term is one value of one dimension.
type Term struct {
	Dimension clickstore.Dimension
	// Value is what the dimension's filter takes, and Label is its name for people. Only an answer has labels.
	Value, Label string
}

// nameable is false for "no campaign" or "no app", which name no cause. The empty source is direct traffic.
func (t Term) nameable() bool { return t.Value != "" || t.Dimension == clickstore.BySource }

// segment is the clicks of a view for which all the terms hold. The empty segment is the whole view.
type segment []Term

// and returns the clicks that are in both segments, or false if there can be none.
func (s segment) and(other segment) (segment, bool) {
	both := slices.Clone(s)
	for _, term := range other {
		switch {
		case slices.Contains(s, term):
		case s.has(term.Dimension) && term.Dimension != clickstore.ByTag:
			return nil, false
		default:
			both = append(both, term)
		}
	}
	return both, true
}

func (s segment) has(d clickstore.Dimension) bool {
	return slices.ContainsFunc(s, func(t Term) bool { return t.Dimension == d })
}

// tally is a metric on both sides of a comparison.
type tally struct {
	now, before float64
	// events is how many clicks or conversions make up the two amounts together.
	events float64
}

func (t tally) change() float64 { return t.now - t.before }

func (t *tally) add(other tally) {
	t.now, t.before, t.events = t.now+other.now, t.before+other.before, t.events+other.events
}

func (t tally) minus(other tally) tally {
	return tally{t.now - other.now, t.before - other.before, t.events - other.events}
}

// row is the tally of one value of a dimension.
type row struct {
	Term
	tally
}

// source counts the segments of a view.
type source interface {
	total(ctx context.Context, s segment) (tally, error)
	split(ctx context.Context, s segment, by clickstore.Dimension) ([]row, error)
}

// remainder is a source without the clicks of one cause. The cause's other names, such as the city of a country or the
// tag of a link, show no change in it.
type remainder struct {
	source
	cause segment
}

func (r remainder) total(ctx context.Context, s segment) (tally, error) {
	all, err := r.source.total(ctx, s)
	overlap, possible := s.and(r.cause)
	if err != nil || !possible {
		return all, err
	}
	taken, err := r.source.total(ctx, overlap)
	return all.minus(taken), err
}

func (r remainder) split(ctx context.Context, s segment, by clickstore.Dimension) ([]row, error) {
	all, err := r.source.split(ctx, s, by)
	overlap, possible := s.and(r.cause)
	if err != nil || !possible {
		return all, err
	}
	taken, err := r.source.split(ctx, overlap, by)
	left := slices.Clone(all)
	byValue := talliesOf(taken)
	for i := range left {
		left[i].tally = left[i].minus(byValue[left[i].Value])
	}
	return left, err
}

func talliesOf(rows []row) map[string]tally {
	byValue := make(map[string]tally, len(rows))
	for _, r := range rows {
		byValue[r.Value] = r.tally
	}
	return byValue
}
