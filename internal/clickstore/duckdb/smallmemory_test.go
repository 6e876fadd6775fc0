//go:build cgo

package duckdb

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestADayOfReturningVisitorsRollsUpInTheLeastMemory(t *testing.T) {
	store, err := Open(t.Context(), filepath.Join(t.TempDir(), "clicks"), Options{Memory: 144 << 20, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	random, start := rand.New(rand.NewPCG(1, 2)), time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	clicks := make([]clickstore.Click, 20_000)
	for batch := range 8 {
		for i := range clicks {
			n := batch*len(clicks) + i
			clicks[i] = clickstore.Click{ID: uint64(n), Workspace: 1, Link: 1 + random.Int64N(50), Time: start.Add(time.Duration(n) * time.Millisecond), Visitor: uint64(1 + n%40_000)}
			for _, a := range clickstore.Attributes[:20] {
				*a.Of(&clicks[i]) = fmt.Sprint(random.IntN(20))
			}
		}
		if err := store.Insert(t.Context(), clicks); err != nil {
			t.Fatal(err)
		}
	}
	days, err := store.StaleDays(t.Context())
	if err == nil {
		_, err = store.Rebuild(t.Context(), days)
	}
	if err != nil {
		t.Fatal(err)
	}
	day := clickstore.Query{Workspace: 1, From: start, To: start.AddDate(0, 0, 1)}
	groups, err := store.Breakdown(t.Context(), day, clickstore.Grouping{By: clickstore.ByDomain, Limit: 1})
	if err != nil || groups[0].Clicks != 160_000 || groups[0].Visitors != 40_000 {
		t.Errorf("got %+v, error %v", groups, err)
	}
}
