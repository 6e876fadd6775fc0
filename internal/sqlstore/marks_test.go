package sqlstore

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/verdict"
)

func TestOfMarksThatFollowTheSameOneOnlyOneIsAdded(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		var newest int64
		for round := range int64(3) {
			m.race(8, "late", func(i int) error {
				mark := verdict.Mark{ID: 1 + round*8 + int64(i), Workspace: account.FirstWorkspace, CreatedAt: time.Unix(1+round, 0)}
				added, err := m.store.AddMark(t.Context(), mark, newest)
				if err == nil && !added {
					return fault.New(fault.Conflict, "late", "Another was first.")
				}
				return err
			})
			marks, err := m.store.Marks(t.Context(), account.FirstWorkspace)
			if err != nil || int64(len(marks)) != round+1 {
				t.Fatalf("after round %d there are %d marks: %v", round, len(marks), err)
			}
			newest = marks[0].ID
		}
	})
}
