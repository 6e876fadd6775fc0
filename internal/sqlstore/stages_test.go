package sqlstore

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
)

func TestAnotherProcessSeesAStagesBacklogAndItsLossesOutliveIt(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		log := slog.New(slog.DiscardHandler)
		behind := time.Now().Add(-time.Minute).UTC().Truncate(time.Millisecond)
		ended, end := context.WithCancel(t.Context())
		end()
		for range 2 {
			task, err := freshness.NewMonitor(s, true, log).Enroll(t.Context(), freshness.Part{
				Name: "edge", Role: freshness.RoleSpool, Spool: "folder",
				Backlog: func() freshness.Backlog {
					return freshness.Backlog{Bytes: 900, Through: behind, Dropped: 4, SetAside: 1}
				},
			})
			if err != nil || task(ended) != nil {
				t.Fatal(err)
			}
			time.Sleep(2 * time.Millisecond) // Runs are told apart by the millisecond.
		}
		if err := s.PruneStageReports(t.Context(), time.Now().Add(time.Hour)); err != nil {
			t.Fatal(err)
		}
		h, err := freshness.NewMonitor(s, true, log).Health(t.Context())
		if err != nil || !h.AsOf.Equal(behind) || h.Dropped != 8 || h.SetAside != 2 || len(h.Stages) != 1 || h.Stages[0].Bytes != 900 {
			t.Fatalf("%+v, %v", h, err)
		}
	})
}
