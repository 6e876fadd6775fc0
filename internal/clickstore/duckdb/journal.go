//go:build cgo

package duckdb

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// mostEntries bounds the journal to about a megabyte. Live clicks add an entry for each workspace of a batch.
const mostEntries = 50_000

// journal remembers in which slices the latest inserts put clicks. No other process can write to the file, so it misses none.
type journal struct {
	mu      sync.Mutex
	entries []entry
	// first is the position of the first entry.
	first int64
}

type entry struct {
	day clickstore.Day
	// slice counts slices from 1970.
	slice int64
}

// start puts the journal past every position that an earlier one can have given out, since none adds an entry a nanosecond.
func (j *journal) start() { j.first = time.Now().UnixNano() }

// note must follow the insert, so that whoever has read an entry also finds its clicks.
func (j *journal) note(clicks []*clickstore.Click) {
	noted, last := map[entry]bool{}, entry{}
	for _, c := range clicks {
		e := entry{clickstore.Day{Workspace: c.Workspace, Number: clickstore.DayNumber(c.Time)}, c.Time.UnixMilli() / clickstore.SliceLength.Milliseconds()}
		if e != last {
			noted[e], last = true, e
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.entries = slices.AppendSeq(j.entries, maps.Keys(noted)); len(j.entries) > mostEntries {
		dropped := len(j.entries) - mostEntries/2
		j.entries, j.first = slices.Clone(j.entries[dropped:]), j.first+int64(dropped)
	}
}

func (e *engine) Arrivals(_ context.Context, day clickstore.Day, since int64) (clickstore.Arrivals, error) {
	j := &e.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	arrivals := clickstore.Arrivals{Next: j.first + int64(len(j.entries))}
	if arrivals.Anywhere = since < j.first || since > arrivals.Next; arrivals.Anywhere {
		return arrivals, nil
	}
	for _, entry := range j.entries[since-j.first:] {
		if entry.day == day {
			arrivals.Starts = append(arrivals.Starts, time.UnixMilli(entry.slice*clickstore.SliceLength.Milliseconds()).UTC())
		}
	}
	return arrivals, nil
}
