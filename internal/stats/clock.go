package stats

import (
	"sort"
	"strings"
	"time"

	// Zones must work on a machine, or in an image, that has no zone database.
	_ "time/tzdata"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const day = 24 * time.Hour

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(restorePlus(name))
	// Both of these names would make the answer depend on the server's own zone.
	if err != nil || name == "Local" || name == "localtime" {
		return nil, fault.BadField("tz", "tz %.60q is not a time zone. Use an IANA name such as Europe/Berlin.", name)
	}
	return zone, nil
}

// restorePlus undoes what a query string does to an unescaped plus sign.
func restorePlus(text string) string { return strings.ReplaceAll(text, " ", "+") }

// wallOf returns what the zone's clocks show at t, as a time in UTC, where calendar arithmetic has no surprises.
func wallOf(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instantOf returns the first instant at which the zone's clocks show wall or later. time.Date will not do, since it
// may pick either side of a skipped or repeated time.
func instantOf(wall time.Time, zone *time.Location) time.Time {
	for t := wall.Add(-day); ; {
		at := t.Add(max(0, wall.Sub(wallOf(t, zone))))
		change, found := offsetChange(t, at, zone)
		if !found {
			return at.In(zone)
		}
		t = change
	}
}

// offsetChange returns the instant in (from, to] at which the zone's offset changes. The span must be too short to
// hold a change and its reversal.
func offsetChange(from, to time.Time, zone *time.Location) (time.Time, bool) {
	_, before := from.In(zone).Zone()
	changed := func(second int) bool {
		_, offset := time.Unix(from.Unix()+int64(second), 0).In(zone).Zone()
		return offset != before
	}
	seconds := int(to.Unix() - from.Unix())
	if !changed(seconds) {
		return time.Time{}, false
	}
	// ZoneBounds is not exact where a zone's list of changes gives way to its yearly rule.
	return time.Unix(from.Unix()+int64(sort.Search(seconds, changed)), 0), true
}
