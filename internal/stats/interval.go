package stats

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// maxBuckets is the length of the longest series: a month of minutes, or five years of hours.
const maxBuckets = 50_000

// Interval is the width of a series' buckets, on the clocks and calendar of a zone.
type Interval string

// The intervals. A week starts on Monday.
const (
	Minute Interval = "minute"
	Hour   Interval = "hour"
	Day    Interval = "day"
	Week   Interval = "week"
	Month  Interval = "month"
)

// floor returns the start of the bucket that holds a wall time, and the start of the next.
func (i Interval) floor(wall time.Time) (start, next time.Time) {
	if i == Month {
		start = time.Date(wall.Year(), wall.Month(), 1, 0, 0, 0, 0, time.UTC)
		return start, start.AddDate(0, 1, 0)
	}
	// Truncate counts from 1 January of the year 1, which was a Monday.
	start = wall.Truncate(i.width())
	return start, start.Add(i.width())
}

// width is 0 for an interval that has no fixed width, or is unknown.
func (i Interval) width() time.Duration {
	switch i {
	case Minute:
		return time.Minute
	case Hour:
		return time.Hour
	case Day:
		return day
	case Week:
		return 7 * day
	default:
		return 0
	}
}

// bucket returns the start and end of the bucket that holds t. An hour that the clocks repeat is two buckets, while
// a day is one however long it is.
func (i Interval) bucket(t time.Time, zone *time.Location) (start, end time.Time) {
	wall := wallOf(t, zone)
	floor, next := i.floor(wall)
	if i != Minute && i != Hour {
		// Where the clocks go back across midnight, they show the old day again after the new one has begun.
		for !instantOf(next, zone).After(t) {
			floor, next = i.floor(next)
		}
		return instantOf(floor, zone), instantOf(next, zone)
	}
	start, end = t.Add(floor.Sub(wall)), t.Add(next.Sub(wall))
	if change, found := offsetChange(start, t, zone); found {
		start = change
	}
	if change, found := offsetChange(t, end, zone); found {
		end = change
	}
	return start.In(zone), end.In(zone)
}

// edges cuts the period into buckets. The first and the last may be partial.
func (p Period) edges(interval Interval) ([]time.Time, error) {
	if interval != Month && interval.width() == 0 {
		return nil, fault.BadField("interval", "interval must be minute, hour, day, week or month, not %.60q.", interval)
	}
	edges := []time.Time{p.From}
	for t := p.From; t.Before(p.To); edges = append(edges, t) {
		if len(edges) > maxBuckets {
			return nil, &fault.Error{
				Kind: fault.Invalid, Code: "too_many_buckets", Field: "interval",
				Message: "This range has more than 50,000 buckets of one " + string(interval) + ". Choose a shorter range or a longer interval.",
			}
		}
		_, t = interval.bucket(t, p.Zone)
	}
	edges[len(edges)-1] = p.To
	return edges, nil
}
