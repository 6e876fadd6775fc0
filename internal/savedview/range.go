package savedview

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// Range is a range that moves with the clock, such as "7d". Each means what the dashboard's preset of that name does.
type Range string

// AllTime runs from the first click through today.
const AllTime Range = "all"

// bounds returns the range at a time, on the clocks of that time's zone, as a stats.Request takes it.
func (r Range) bounds(at time.Time) (from, to string, err error) {
	// Dates are counted in UTC, where every day has a midnight.
	today := time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.UTC)
	month, year := today.AddDate(0, 0, 1-today.Day()), today.AddDate(0, 0, 1-today.YearDay())
	dates := func(first, last time.Time) (string, string, error) {
		return first.Format(time.DateOnly), last.Format(time.DateOnly), nil
	}
	latest := func(count, width time.Duration) (string, string, error) {
		// Hours are those of the zone's clocks, which may be 45 minutes off UTC's.
		_, seconds := at.Zone()
		offset := time.Duration(seconds) * time.Second
		end := at.Add(offset).Truncate(width).Add(width - offset).UTC()
		return end.Add(-count * width).Format(time.RFC3339), end.Format(time.RFC3339), nil
	}
	switch r {
	case "hour":
		return latest(60, time.Minute)
	case "24h":
		return latest(24, time.Hour)
	case "today":
		return dates(today, today)
	case "yesterday":
		return dates(today.AddDate(0, 0, -1), today.AddDate(0, 0, -1))
	case "7d":
		return dates(today.AddDate(0, 0, -6), today)
	case "30d":
		return dates(today.AddDate(0, 0, -29), today)
	case "90d":
		return dates(today.AddDate(0, 0, -89), today)
	case "last_week":
		monday := today.AddDate(0, 0, -int(today.Weekday()+6)%7)
		return dates(monday.AddDate(0, 0, -7), monday.AddDate(0, 0, -1))
	case "month":
		return dates(month, month.AddDate(0, 1, -1))
	case "last_month":
		return dates(month.AddDate(0, -1, 0), month.AddDate(0, 0, -1))
	case "year":
		return dates(year, year.AddDate(1, 0, -1))
	case "12m":
		return dates(month.AddDate(0, -11, 0), today)
	case AllTime:
		return stats.Beginning, today.Format(time.DateOnly), nil
	default:
		return "", "", fault.BadField("range", "range %.60q is unknown. Use one such as 7d or last_month, or give from and to.", r)
	}
}
