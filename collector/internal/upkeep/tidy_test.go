package upkeep

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// slowClicks takes a whole round to rebuild one day.
type slowClicks struct {
	Clicks
	rebuilt []int
}

func (s *slowClicks) Rebuild(_ context.Context, days []clickstore.StaleDay) (int, error) {
	time.Sleep(rebuildsFor)
	s.rebuilt = append(s.rebuilt, days[0].Start.Day())
	return 1, nil
}

func TestDaysThatKeepGoingOutOfDateTakeTurns(t *testing.T) {
	clicks := &slowClicks{}
	tidier := tidier{clicks: clicks}
	for _, stale := range [][]int{{1, 2, 3}, {1, 2, 3}, {1, 3}, {1, 2}} {
		var days []clickstore.StaleDay
		for _, day := range stale {
			days = append(days, clickstore.StaleDay{Workspace: 1, Start: time.Date(2026, time.March, day, 0, 0, 0, 0, time.UTC)})
		}
		if err := tidier.rebuild(t.Context(), days); err != nil {
			t.Fatal(err)
		}
	}
	if want := []int{1, 2, 3, 1}; !slices.Equal(clicks.rebuilt, want) {
		t.Errorf("rebuilt the days %v, want %v", clicks.rebuilt, want)
	}
}
