package scheduled

import (
	"testing"
	"time"
)

func TestEachPeriodIsDueOnceWhenTheClocksChange(t *testing.T) {
	for _, c := range []struct {
		plan Plan
		now  string
		want []string
	}{
		// 02:00 is skipped on the 30th, and happens twice on the 26th.
		{Plan{Every: Day, Hour: 2, Zone: "Europe/Berlin"}, "2025-03-28T12:00:00Z", []string{"03-29 01:00", "03-30 01:00", "03-31 00:00"}},
		{Plan{Every: Day, Hour: 2, Zone: "Europe/Berlin"}, "2025-10-24T12:00:00Z", []string{"10-25 00:00", "10-26 00:00", "10-27 01:00"}},
		// The 7th has no midnight.
		{Plan{Every: Day, Hour: 0, Zone: "America/Santiago"}, "2025-09-05T12:00:00Z", []string{"09-06 04:00", "09-07 04:00", "09-08 03:00"}},
		// It is Monday in Kathmandu, and not yet 08:00.
		{Plan{Every: Week, Hour: 8, Zone: "Asia/Kathmandu"}, "2025-06-01T20:00:00Z", []string{"06-02 02:15", "06-09 02:15"}},
		{Plan{Every: Month, Hour: 8, Zone: "America/New_York"}, "2025-01-31T12:00:00Z", []string{"02-01 13:00", "03-01 13:00", "04-01 12:00"}},
		{Plan{Every: Month, Hour: 0, Zone: "Pacific/Kiritimati"}, "2025-01-31T10:00:00Z", []string{"02-28 10:00", "03-31 10:00"}},
	} {
		zone, err := c.plan.location()
		if err != nil {
			t.Fatal(err)
		}
		now, _ := time.Parse(time.RFC3339, c.now)
		s := Schedule{Plan: c.plan}
		s.moveTo(s.firstDay(now, zone), zone)
		for _, want := range c.want {
			if got := s.DueAt.Format("01-02 15:04"); got != want {
				t.Errorf("%+v after %s: due at %s, want %s", c.plan, c.now, got, want)
			}
			s.moveTo(s.Every.add(s.NextDay, 1), zone)
		}
	}
}
