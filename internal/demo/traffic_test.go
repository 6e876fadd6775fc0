package demo

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/click"
)

func sample(t *testing.T, now time.Time, n int64, visit func(*traffic, *click.Event, *clickstore.Conversion)) {
	traffic, err := newTraffic(now)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range traffic.placements {
		p.stored = link.Link{ID: int64(i), Settings: p.Settings}
		if p.start.After(now) {
			t.Fatalf("%s is made in the future", p.Title)
		}
	}
	_ = traffic.each(n, func(e *click.Event, c *clickstore.Conversion) error {
		visit(traffic, e, c)
		return nil
	})
}

func TestTheSampleHasExactlyItsClicksInOrderWithinTheYear(t *testing.T) {
	for i, n := range []int64{1, 7, 20_000} {
		now := time.Date(2030, 6, 3+i, 0, 0, i, 0, time.UTC)
		count, last := int64(0), now.Add(-year)
		sample(t, now, n, func(traffic *traffic, e *click.Event, c *clickstore.Conversion) {
			if e.Time.Before(last) || e.Time.After(now) || e.Time.Before(traffic.placements[e.Link].start) {
				t.Fatalf("a click at %v, after one at %v", e.Time, last)
			}
			if c != nil && (c.Time.Before(e.Time) || c.Time.After(now) || (c.Amount > 0) != (c.Currency != "")) {
				t.Fatalf("%+v", c)
			}
			count, last = count+1, e.Time
		})
		if count != n {
			t.Fatalf("%d clicks, want %d", count, n)
		}
	}
}

func TestEachCountryIsAwakeByItsOwnClock(t *testing.T) {
	byHour := map[string]*[24]int{"CN": {}, "BR": {}}
	sample(t, time.Date(2030, 6, 3, 12, 0, 0, 0, time.UTC), 100_000, func(traffic *traffic, e *click.Event, _ *clickstore.Conversion) {
		if hours := byHour[traffic.places.Lookup(e.IP).Country]; hours != nil {
			hours[e.Time.Hour()]++
		}
	})
	// 20:00 and 04:00 local time.
	if china, brazil := byHour["CN"], byHour["BR"]; china[12] < 5*china[20] || brazil[23] < 5*brazil[7] {
		t.Fatalf("by UTC hour, China has %v and Brazil %v", *china, *brazil)
	}
}
