// Package retention decides which clicks are too old to keep. The collector, imports, conversions and upkeep all ask it,
// so none of them stores what another would erase.
package retention

import "time"

// Horizon divides the clicks that are kept from those that are past retention. The zero value keeps all.
type Horizon struct {
	// Start is the first instant that is kept, and the start of a UTC day.
	Start time.Time
}

// Advance returns the horizon that keeps today and so many whole UTC days before it, where 0 days means for ever. It
// never moves back, so that a replay revives nothing after the retention is lengthened.
func (h Horizon) Advance(now time.Time, days int) Horizon {
	if due := now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -days); days > 0 && due.After(h.Start) && due.Unix() > 0 {
		return Horizon{due}
	}
	return h
}

// Expired reports whether a click of that time is past retention. A conversion goes with its click.
func (h Horizon) Expired(clicked time.Time) bool { return !h.Start.IsZero() && clicked.Before(h.Start) }
