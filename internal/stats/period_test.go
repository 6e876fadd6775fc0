package stats

import (
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

func instant(t testing.TB, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func (p Period) text() string { return p.From.Format(time.RFC3339) + " " + p.To.Format(time.RFC3339) }

func TestRangesAreReadInTheirZone(t *testing.T) {
	now := instant(t, "2025-06-15T20:00:00Z")
	for _, c := range []struct{ name, from, to, zone, want string }{
		{"the default is 30 days with today", "", "", "", "2025-05-17T00:00:00Z 2025-06-16T00:00:00Z"},
		{"today is the zone's", "", "", "Asia/Tokyo", "2025-05-18T00:00:00+09:00 2025-06-17T00:00:00+09:00"},
		{"both dates are included", "2025-01-14", "2025-01-14", "America/Los_Angeles", "2025-01-14T00:00:00-08:00 2025-01-15T00:00:00-08:00"},
		{"only a start", "2025-06-01", "", "UTC", "2025-06-01T00:00:00Z 2025-06-16T00:00:00Z"},
		{"only an end", "", "2025-04-10", "Europe/Berlin", "2025-03-12T00:00:00+01:00 2025-04-11T00:00:00+02:00"},
		{"instants keep their own offset", "2025-01-01T09:00:00+09:00", "2025-01-01T01:00:00Z", "Asia/Kathmandu", "2025-01-01T05:45:00+05:45 2025-01-01T06:45:00+05:45"},
		{"a plus that lost its escape", "2025-01-01T09:00:00 09:00", "2025-01-01", "Etc/GMT 5", "2024-12-31T19:00:00-05:00 2025-01-02T00:00:00-05:00"},
		{"a time on the zone's clocks", "2025-01-01T09:00", "2025-01-01T10:30:15", "Asia/Calcutta", "2025-01-01T09:00:00+05:30 2025-01-01T10:30:15+05:30"},
		{"a skipped midnight", "2018-11-04", "2018-11-04", "America/Sao_Paulo", "2018-11-04T01:00:00-02:00 2018-11-05T00:00:00-02:00"},
		{"a repeated midnight", "2024-11-03", "2024-11-03", "America/Havana", "2024-11-03T00:00:00-04:00 2024-11-04T00:00:00-05:00"},
		{"a skipped day", "2011-12-29", "2011-12-30", "Pacific/Apia", "2011-12-29T00:00:00-10:00 2011-12-31T00:00:00+14:00"},
	} {
		p, err := parsePeriod(c.from, c.to, c.zone, now)
		if err != nil || p.text() != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, p.text(), err, c.want)
		}
	}
}

func TestABadRangeIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ from, to, zone, names string }{
		{"", "", "Mars/Olympus", "Mars/Olympus"},
		{"", "", "Local", "tz"},
		{"", "", "Europe", "tz"},
		{"yesterday", "", "", "from"},
		{"", "2025-02-30", "", "2025-02-30"},
		{"03/04/2025", "", "", "03/04/2025"},
		{"0001-01-01", "", "", "1970"},
		{"", "9999-12-31", "", "2199"},
		{"2025-03-02", "2025-03-01", "", "must come before"},
	} {
		_, err := parsePeriod(c.from, c.to, c.zone, time.Now())
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), c.names) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAPeriodIsComparedWithItsLike(t *testing.T) {
	now := instant(t, "2025-03-31T10:30:00+02:00")
	for _, c := range []struct {
		name, from, to string
		baseline       Baseline
		want           string
	}{
		{"the week before", "2025-03-10", "2025-03-16", PreviousPeriod, "2025-03-03T00:00:00+01:00 2025-03-10T00:00:00+01:00"},
		{"a short day with a whole one", "2025-03-30", "2025-03-30", PreviousPeriod, "2025-03-29T00:00:00+01:00 2025-03-30T00:00:00+01:00"},
		{"today with the same hours", "2025-03-31", "2025-03-31", PreviousPeriod, "2025-03-30T00:00:00+01:00 2025-03-30T10:30:00+02:00"},
		{"a running week across a clock change", "2025-03-25", "2025-03-31", PreviousPeriod, "2025-03-18T00:00:00+01:00 2025-03-24T10:30:00+01:00"},
		{"an hour with the hour before", "2025-03-01T10:15", "2025-03-01T11:15", PreviousPeriod, "2025-03-01T09:15:00+01:00 2025-03-01T10:15:00+01:00"},
		{"February with a longer one", "2025-02-01", "2025-02-28", PreviousYear, "2024-02-01T00:00:00+01:00 2024-03-01T00:00:00+01:00"},
		{"a leap day with nothing", "2024-02-29", "2024-02-29", PreviousYear, "2023-03-01T00:00:00+01:00 2023-03-01T00:00:00+01:00"},
		{"this year so far", "2025-01-01", "2025-12-31", PreviousYear, "2024-01-01T00:00:00+01:00 2024-03-31T10:30:00+02:00"},
	} {
		p, err := parsePeriod(c.from, c.to, "Europe/Berlin", now)
		if err != nil {
			t.Fatal(err)
		}
		shift, err := p.shift(c.baseline, now)
		if err != nil {
			t.Fatal(err)
		}
		if earlier, err := p.earlier(shift, now); err != nil || earlier.text() != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, earlier.text(), err, c.want)
		}
	}
}
