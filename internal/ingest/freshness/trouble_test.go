package freshness

import (
	"testing"
	"time"
)

func TestAStageIsInTroubleOnlyWhileItStandsStillOrLosesClicks(t *testing.T) {
	start := time.Now()
	w := watch{movedAt: start}
	for _, step := range []struct {
		second  int
		backlog Backlog
		want    Trouble
	}{
		{100, Backlog{}, ""},
		{129, Backlog{Bytes: 10}, ""},
		{130, Backlog{Bytes: 20}, Stuck},
		{131, Backlog{Bytes: 30, Through: start}, ""},
		// A group that is catching up commits offsets long before Through moves.
		{170, Backlog{Clicks: 900, Through: start, Passed: 100}, ""},
		{200, Backlog{Clicks: 900, Through: start, Passed: 100}, Stuck},
		{201, Backlog{Dropped: 1}, Dropping},
		{210, Backlog{Dropped: 1}, Dropping},
		{211, Backlog{Dropped: 1}, ""},
	} {
		if got := w.trouble(step.backlog, start.Add(time.Duration(step.second)*time.Second)); got != step.want {
			t.Errorf("at %d s: got %q, want %q", step.second, got, step.want)
		}
	}
}
