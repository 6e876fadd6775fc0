package sqlstore

import (
	"testing"
	"time"
)

func TestALeaseHasOneHolderUntilItsTermEnds(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		for i, step := range []struct {
			name, holder string
			term         time.Duration
			want         bool
		}{
			{"upkeep", "a", time.Hour, true},
			{"upkeep", "b", time.Hour, false},
			{"other", "b", time.Hour, true},
			{"upkeep", "a", time.Hour, true},
			{"upkeep", "b", 0, false},
			{"upkeep", "a", 0, true},
			{"upkeep", "b", time.Hour, true},
			{"upkeep", "a", time.Hour, false},
		} {
			if got, err := s.Lease(t.Context(), step.name, step.holder, step.term); err != nil || got != step.want {
				t.Fatalf("step %d, %+v: got %v, %v", i, step, got, err)
			}
		}
	})
}
