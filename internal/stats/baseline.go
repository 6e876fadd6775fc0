package stats

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// ComparesPeriods reports whether the request asks for the numbers of another period.
func (r Request) ComparesPeriods() bool {
	return r.Compare != "" || r.CompareFrom != "" || r.CompareTo != ""
}

// baseline returns the period that a request compares p with, and the function that takes an instant of p there.
func (p Period) baseline(req Request, now time.Time) (other Period, shift func(time.Time) time.Time, err error) {
	switch {
	case req.Compare == ChosenRange || req.Compare == "":
		if other, err = p.chosen(req.CompareFrom, req.CompareTo); err != nil {
			return other, nil, err
		}
		return other, p.onto(other), nil
	case req.CompareFrom != "" || req.CompareTo != "":
		return other, nil, fault.BadField("compare", "compare_from and compare_to go with compare=range, not with %.60q.", req.Compare)
	}
	if shift, err = p.shift(req.Compare, now); err != nil {
		return other, nil, err
	}
	other, err = p.earlier(shift, now)
	return other, shift, err
}

// chosen reads a range to compare with. Its asker named both ends, so it counts whole even while p is running.
func (p Period) chosen(from, to string) (other Period, err error) {
	other.Zone = p.Zone
	if from == "" || to == "" {
		return other, fault.BadField("compare", "A range to compare with needs both compare_from and compare_to.")
	}
	if other.From, err = parseBound("compare_from", from, p.Zone, 0); err != nil {
		return other, err
	}
	if other.To, err = parseBound("compare_to", to, p.Zone, day); err != nil {
		return other, err
	}
	if other.empty() {
		return other, fault.New(fault.Invalid, "invalid_range", "The range to compare with is empty: compare_from must come before compare_to.")
	}
	return other, nil
}

// onto returns the function that lays p over another period, start on start.
func (p Period) onto(other Period) func(time.Time) time.Time {
	from, otherFrom := p.dateOf(p.From), p.dateOf(other.From)
	switch {
	case p.wholeMonths() && other.wholeMonths():
		return p.backBy(12*(from.Year()-otherFrom.Year())+int(from.Month()-otherFrom.Month()), 0)
	case p.startsDay(p.From) && p.startsDay(other.From):
		return p.backBy(0, int(from.Sub(otherFrom)/day))
	default:
		return func(t time.Time) time.Time { return t.Add(other.From.Sub(p.From)) }
	}
}

func (p Period) wholeMonths() bool {
	return p.startsDay(p.From) && p.startsDay(p.To) && p.dateOf(p.From).Day() == 1 && p.dateOf(p.To).Day() == 1
}
