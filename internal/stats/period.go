package stats

import (
	"slices"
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

// Baseline is the other period that a period is compared with.
type Baseline string

// The baselines.
const (
	PreviousPeriod Baseline = "previous"
	PreviousYear   Baseline = "year"
	// SameWeekdays is the latest period that starts on the same weekday and does not overlap.
	SameWeekdays Baseline = "weekday"
	// ChosenRange is whichever range the request names.
	ChosenRange Baseline = "range"
)

// backBy returns the function that moves an instant back by the calendar, so that midnight stays midnight across a
// change of the clocks.
func (p Period) backBy(months, days int) func(time.Time) time.Time {
	return func(t time.Time) time.Time {
		wall := wallOf(t, p.Zone)
		if p.startsDay(t) {
			wall = p.dateOf(t)
		}
		moved := wall.AddDate(0, -months, -days)
		if months != 0 && moved.Day() != wall.Day() {
			// The other month has no such day, so it has already ended.
			moved = moved.Truncate(day).AddDate(0, 0, 1-moved.Day())
		}
		return instantOf(moved, p.Zone)
	}
}

// shift returns the function that takes an instant of the period to its counterpart in the baseline. Whole days move
// by days, and whole months by months.
func (p Period) shift(baseline Baseline, now time.Time) (func(time.Time) time.Time, error) {
	switch {
	case baseline == PreviousYear:
		return p.backBy(12, 0), nil
	case baseline == SameWeekdays:
		const week = 7 * day
		weeks := (wallOf(p.To, p.Zone).Sub(wallOf(p.From, p.Zone)) + week - 1) / week
		return p.backBy(0, 7*max(1, int(weeks))), nil
	case baseline != PreviousPeriod:
		return nil, fault.BadField("compare", "compare must be previous, year, weekday or range, not %.60q.", baseline)
	case p.startsDay(p.From) && p.startsDay(p.To):
		if months := p.months(now); months > 0 {
			return p.backBy(months, 0), nil
		}
		return p.backBy(0, int(p.dateOf(p.To).Sub(p.dateOf(p.From))/day)), nil
	default:
		return func(t time.Time) time.Time { return t.Add(-p.To.Sub(p.From)) }, nil
	}
}

// rollingDays are the lengths of "today" and "the last N days". Such a range starts on a 1st only by chance.
var rollingDays = []int{1, 7, 30, 90}

// months returns how many months a period of whole days stands for, or 0 if it is just a number of days. One that
// runs from a 1st through today stands for the month, the quarter or the twelve months that it has begun.
func (p Period) months(now time.Time) int {
	from, to := p.dateOf(p.From), p.dateOf(p.To)
	whole := 12*(to.Year()-from.Year()) + int(to.Month()-from.Month())
	switch {
	case from.Day() != 1:
		return 0
	case to.Day() == 1:
		return whole
	case !to.Equal(p.dateOf(now).Add(day)) || slices.Contains(rollingDays, int(to.Sub(from)/day)):
		return 0
	case whole == 0:
		return 1
	case whole < 3 && from.Month()%3 == 1:
		return 3
	case whole == 11 || whole < 12 && from.Month() == time.January:
		return 12
	default:
		return 0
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
