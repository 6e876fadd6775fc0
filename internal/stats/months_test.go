package stats

import (
	"strings"
	"testing"
)

func TestWholeMonthsAreComparedWithWholeMonths(t *testing.T) {
	for _, c := range []struct{ name, today, from, to, want string }{
		{"November with October", "2025-12-10", "2025-11-01", "2025-11-30", "2025-10-01T00:00 2025-11-01T00:00"},
		{"March with February", "2025-12-10", "2024-03-01", "2024-03-31", "2024-02-01T00:00 2024-03-01T00:00"},
		{"a quarter", "2025-12-10", "2025-04-01", "2025-06-30", "2025-01-01T00:00 2025-04-01T00:00"},
		{"a year with a leap year", "2026-02-10", "2025-01-01", "2025-12-31", "2024-01-01T00:00 2025-01-01T00:00"},
		{"a running month", "2025-03-10", "2025-03-01", "2025-03-31", "2025-02-01T00:00 2025-02-10T12:00"},
		{"a running month that has outlasted the last", "2025-03-30", "2025-03-01", "2025-03-31", "2025-02-01T00:00 2025-03-01T00:00"},
		{"month to date", "2025-03-10", "2025-03-01", "2025-03-10", "2025-02-01T00:00 2025-02-10T12:00"},
		{"quarter to date", "2025-05-10", "2025-04-01", "2025-05-10", "2025-01-01T00:00 2025-02-10T12:00"},
		{"year to date", "2025-05-10", "2025-01-01", "2025-05-10", "2024-01-01T00:00 2024-05-10T12:00"},
		{"the last twelve months", "2025-05-10", "2024-06-01", "2025-05-10", "2023-06-01T00:00 2024-05-10T12:00"},
		{"today on a 1st with yesterday", "2025-03-01", "2025-03-01", "2025-03-01", "2025-02-28T00:00 2025-02-28T12:00"},
		{"the last 7 days on a 7th with the week before", "2025-03-07", "2025-03-01", "2025-03-07", "2025-02-22T00:00 2025-02-28T12:00"},
		{"ten past days with the ten before", "2025-12-10", "2025-03-01", "2025-03-10", "2025-02-19T00:00 2025-03-01T00:00"},
	} {
		now := instant(t, c.today+"T12:00:00+08:00")
		p, err := parsePeriod(c.from, c.to, "Asia/Shanghai", now)
		if err != nil {
			t.Fatal(err)
		}
		shift, err := p.shift(PreviousPeriod, now)
		if err != nil {
			t.Fatal(err)
		}
		earlier, err := p.earlier(shift, now)
		if got := strings.ReplaceAll(earlier.text(), ":00+08:00", ""); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}
