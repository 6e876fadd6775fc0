package savedview

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

func TestARelativeRangeIsReadOnTheClocksOfItsZone(t *testing.T) {
	// It is Monday 1 April, 01:55, in Kathmandu, and still Sunday 31 March in UTC.
	at := time.Date(2024, 3, 31, 20, 10, 30, 0, time.UTC)
	for _, test := range []struct {
		r              Range
		zone, from, to string
	}{
		{"hour", "UTC", "2024-03-31T19:11:00Z", "2024-03-31T20:11:00Z"},
		{"24h", "Asia/Kathmandu", "2024-03-30T20:15:00Z", "2024-03-31T20:15:00Z"},
		{"today", "Asia/Kathmandu", "2024-04-01", "2024-04-01"},
		{"yesterday", "UTC", "2024-03-30", "2024-03-30"},
		{"7d", "UTC", "2024-03-25", "2024-03-31"},
		{"30d", "UTC", "2024-03-02", "2024-03-31"},
		{"90d", "UTC", "2024-01-02", "2024-03-31"},
		{"last_week", "UTC", "2024-03-18", "2024-03-24"},
		{"last_week", "Asia/Kathmandu", "2024-03-25", "2024-03-31"},
		{"month", "Asia/Kathmandu", "2024-04-01", "2024-04-30"},
		{"last_month", "UTC", "2024-02-01", "2024-02-29"},
		{"year", "UTC", "2024-01-01", "2024-12-31"},
		{"12m", "UTC", "2023-04-01", "2024-03-31"},
		{AllTime, "UTC", "1970-01-01", "2024-03-31"},
	} {
		req, err := Definition{Range: test.r, Zone: test.zone}.Request(account.Actor{}, at)
		if err != nil || req.From != test.from || req.To != test.to {
			t.Errorf("%v: got %s to %s, %v", test, req.From, req.To, err)
		}
	}
}
