package stats

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Beginning is the earliest date that a range may name.
const Beginning = "1970-01-01"

const (
	firstYear, lastYear = 1970, 2199
	defaultDays         = 30
)

// Period is a span of time as seen from a zone. From is included and To is not.
type Period struct {
	From, To time.Time
	Zone     *time.Location
}

// parsePeriod reads a range. With no end it runs through today, and with no start it is 30 days long.
func parsePeriod(from, to, zoneName string, now time.Time) (Period, error) {
	zone, err := loadZone(zoneName)
	if err != nil {
		return Period{}, err
	}
	p := Period{Zone: zone, To: instantOf(wallOf(now, zone).Truncate(day).Add(day), zone)}
	if to != "" {
		if p.To, err = parseBound("to", to, zone, day); err != nil {
			return Period{}, err
		}
	}
	p.From = instantOf(wallOf(p.To, zone).Add(-defaultDays*day), zone)
	if p.startsDay(p.To) {
		p.From = instantOf(p.dateOf(p.To).Add(-defaultDays*day), zone)
	}
	if from != "" {
		if p.From, err = parseBound("from", from, zone, 0); err != nil {
			return Period{}, err
		}
	}
	if p.empty() {
		return Period{}, fault.New(fault.Invalid, "invalid_range", "The range is empty: from (%s) must come before to (%s).",
			p.From.Format(time.RFC3339), p.To.Format(time.RFC3339))
	}
	return p, nil
}

// parseBound reads an instant, a time on the zone's clocks, or a date, which stands for its start plus intoDate.
func parseBound(field, text string, zone *time.Location, intoDate time.Duration) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		t, err := time.Parse(layout, restorePlus(text))
		switch {
		case err != nil:
			continue
		case t.Year() < firstYear || t.Year() > lastYear:
			return time.Time{}, fault.BadField(field, "%s must lie in the years %d to %d.", field, firstYear, lastYear)
		case layout == time.DateOnly:
			t = instantOf(t.Add(intoDate), zone)
		case layout != time.RFC3339:
			t = instantOf(t, zone)
		}
		return ceilMillisecond(t).In(zone), nil
	}
	return time.Time{}, fault.BadField(field, "%s %.60q is neither a date (2025-03-30) nor an instant (2025-03-30T09:00:00+02:00).", field, text)
}

// ceilMillisecond moves a bound to the stores' precision without changing which clicks lie before it.
func ceilMillisecond(t time.Time) time.Time {
	return t.Add(time.Millisecond - 1).Truncate(time.Millisecond)
}

func (p Period) empty() bool { return !p.From.Before(p.To) }

func (p Period) dateOf(t time.Time) time.Time { return wallOf(t, p.Zone).Truncate(day) }

func (p Period) startsDay(t time.Time) bool { return instantOf(p.dateOf(t), p.Zone).Equal(t) }

// Baseline is the earlier period that a period is compared with.
type Baseline string

// The baselines.
const (
	PreviousPeriod Baseline = "previous"
	PreviousYear   Baseline = "year"
)

// shift returns the function that takes an instant of the period to its counterpart in the baseline. Whole days move
// by the calendar, so that midnight stays midnight across a change of the clocks.
func (p Period) shift(baseline Baseline) (func(time.Time) time.Time, error) {
	byCalendar := func(years, days int) func(time.Time) time.Time {
		return func(t time.Time) time.Time {
			wall := wallOf(t, p.Zone)
			if p.startsDay(t) {
				wall = p.dateOf(t)
			}
			moved := wall.AddDate(-years, 0, -days)
			if years > 0 && moved.Day() != wall.Day() {
				// 29 February has no counterpart.
				moved = moved.Truncate(day)
			}
			return instantOf(moved, p.Zone)
		}
	}
	switch {
	case baseline == PreviousYear:
		return byCalendar(1, 0), nil
	case baseline != PreviousPeriod:
		return nil, fault.BadField("compare", "compare must be previous or year, not %.60q.", baseline)
	case p.startsDay(p.From) && p.startsDay(p.To):
		return byCalendar(0, int(p.dateOf(p.To).Sub(p.dateOf(p.From))/day)), nil
	default:
		return func(t time.Time) time.Time { return t.Add(-p.To.Sub(p.From)) }, nil
	}
}

// earlier returns the baseline of a period. Of a period that is still running, it holds only the part that has passed.
func (p Period) earlier(shift func(time.Time) time.Time, now time.Time) (Period, error) {
	end := p.To
	if now.After(p.From) && now.Before(end) {
		end = ceilMillisecond(now).In(p.Zone)
	}
	earlier := Period{From: shift(p.From), To: shift(end), Zone: p.Zone}
	if earlier.From.Year() < firstYear-1 {
		return Period{}, fault.BadField("compare", "compare reaches back before %d. Choose a shorter range.", firstYear)
	}
	return earlier, nil
}
