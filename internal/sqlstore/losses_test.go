package sqlstore

import (
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
)

func TestATallyCountsOnceHoweverManyRunsReportItAndOutlivesThem(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		now, warning := time.Now(), freshness.Warning{Code: "few_replicas", Message: "Few.", Have: 1, Want: 3}
		// The run that dropped the first 400 never saved a report. The last run is from before there were tallies.
		for i, r := range []struct {
			own   int64
			tally freshness.Tally
		}{{0, freshness.Tally{ID: "a", Dropped: 400}}, {5, freshness.Tally{ID: "a", Dropped: 405}}, {0, freshness.Tally{ID: "b", Dropped: 20}}, {0, freshness.Tally{ID: "b", Dropped: 20}}, {own: 3}} {
			stage := freshness.Stage{Backlog: freshness.Backlog{Dropped: r.own}, ReportedAt: now}
			err := s.SaveStageReport(t.Context(), freshness.Report{Stage: stage, Run: fmt.Sprint(i), Tally: r.tally, Warnings: []freshness.Warning{warning}})
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, before := range []time.Time{now.Add(-time.Hour), now.Add(time.Hour)} {
			if err := s.PruneStageReports(t.Context(), before); err != nil {
				t.Fatal(err)
			}
			h, err := freshness.NewMonitor(s, true, slog.New(slog.DiscardHandler)).Health(t.Context())
			if err != nil || h.Dropped != 428 || !slices.Equal(h.Warnings, []freshness.Warning{warning}) {
				t.Fatalf("%+v, %v", h, err)
			}
		}
		if left, err := s.StageReports(t.Context()); len(left) != 3 {
			t.Errorf("%d reports are left, %v", len(left), err)
		}
	})
}

func TestClicksThatExpiredInATopicAreCountedOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		advance := func(offset int64) {
			t.Helper()
			if err := s.AdvanceTopic(t.Context(), "clicks", map[int]int64{0: offset, 1: 7}); err != nil {
				t.Fatal(err)
			}
		}
		expect := func(when string, start, end, want int64) {
			t.Helper()
			if got, err := s.ExpireTopic(t.Context(), "clicks", 0, start, end); err != nil || got != want {
				t.Fatalf("%s: %d expired, %v; want %d", when, got, err, want)
			}
		}
		expect("with no known position", 50, 90, 0)
		advance(100)
		advance(60)
		expect("when only stored clicks are gone", 80, 400, 0)
		expect("when unread clicks are gone", 400, 400, 300)
		expect("the second time", 400, 400, 0)
		expect("in a topic made anew", 0, 10, 0)
		expect("when that loses clicks too", 10, 10, 10)
		if all, err := s.ExpiredInTopic(t.Context(), "clicks"); err != nil || all != 310 {
			t.Errorf("%d in all, %v", all, err)
		}
	})
}
