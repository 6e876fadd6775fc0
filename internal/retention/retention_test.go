package retention_test

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/retention"
)

func TestTodayAndWholeDaysBeforeItAreKept(t *testing.T) {
	// It is 2 March here, and still 1 March in UTC.
	now := time.Date(2026, 3, 2, 7, 0, 0, 0, time.FixedZone("Shanghai", 8*60*60))
	first := time.Date(2026, 2, 19, 0, 0, 0, 0, time.UTC)
	ten := retention.Horizon{}.Advance(now, 10)
	for name, h := range map[string]retention.Horizon{"ten days": ten, "lengthened": ten.Advance(now, 30), "turned off": ten.Advance(now, 0)} {
		if h.Expired(first) || !h.Expired(first.Add(-time.Millisecond)) {
			t.Errorf("%s: the horizon is %s", name, h.Start)
		}
	}
	if (retention.Horizon{}).Advance(now, 0).Expired(time.Unix(-1, 0)) {
		t.Error("a click expired without a retention")
	}
}
