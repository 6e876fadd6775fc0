package scheduled

import "time"

// Dates are midnights in UTC, where every day has one. Only clockTime knows of zones.

// start returns the first day of the period that holds a date.
func (e Every) start(date time.Time) time.Time {
	switch e {
	case Week:
		return date.AddDate(0, 0, -int(date.Weekday()+6)%7)
	case Month:
		return date.AddDate(0, 0, 1-date.Day())
	}
	return date
}

// add moves a period's first day by whole periods.
func (e Every) add(first time.Time, periods int) time.Time {
	switch e {
	case Week:
		return first.AddDate(0, 0, 7*periods)
	case Month:
		return first.AddDate(0, periods, 0)
	}
	return first.AddDate(0, 0, periods)
}

func wall(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), 0, 0, time.UTC)
}

// clockTime returns the first instant at which a zone's clocks show an hour of a date, or have jumped past it.
func clockTime(date time.Time, hour int, zone *time.Location) time.Time {
	wanted := date.Add(time.Duration(hour) * time.Hour)
	// No zone is over 14 hours ahead, and all are whole quarters of an hour from UTC.
	t := wanted.Add(-14 * time.Hour)
	for wall(t.In(zone)).Before(wanted) {
		t = t.Add(15 * time.Minute)
	}
	return t
}

// running returns the first day of the period that is running at an instant.
func (p Plan) running(now time.Time, zone *time.Location) time.Time {
	return p.Every.start(wall(now.In(zone)).Truncate(24 * time.Hour))
}

// firstDay returns the day of the first report that is due after an instant.
func (p Plan) firstDay(now time.Time, zone *time.Location) time.Time {
	day := p.running(now, zone)
	if clockTime(day, p.Hour, zone).After(now) {
		return day
	}
	return p.Every.add(day, 1)
}

func (s *Schedule) moveTo(day time.Time, zone *time.Location) {
	s.NextDay, s.DueAt = day, clockTime(day, s.Hour, zone)
}
