//go:build cgo

package duckdb

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestAJournalThatHasForgottenAnArrivalSaysSo(t *testing.T) {
	start := time.Date(2025, time.November, 4, 0, 0, 0, 0, time.UTC)
	day := clickstore.Day{Workspace: 1, Number: clickstore.DayNumber(start)}
	var e engine
	ask := func(since int64) clickstore.Arrivals {
		arrivals, err := e.Arrivals(t.Context(), day, since)
		if err != nil {
			t.Fatal(err)
		}
		return arrivals
	}
	e.journal.start()
	before := ask(0).Next
	var flood []*clickstore.Click
	for i := range mostEntries + 1 {
		flood = append(flood, &clickstore.Click{Workspace: 1, Time: start.Add(time.Duration(i) * clickstore.SliceLength)})
	}
	e.journal.note(flood)
	after := ask(before)
	if !after.Anywhere {
		t.Error("a position before the journal's first entry was answered")
	}
	e.journal.note(flood[:1])
	if next := ask(after.Next); next.Anywhere || len(next.Starts) != 1 || !next.Starts[0].Equal(start) {
		t.Errorf("after one more click, the arrivals are %+v", next)
	}
	e.journal = journal{}
	if e.journal.start(); !ask(after.Next).Anywhere {
		t.Error("a position from before the file was opened again was answered")
	}
}
