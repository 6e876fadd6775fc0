package verdict

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// mostStretches bounds the queries that read the changed slices of a day.
const mostStretches = 16

// slicesNow returns a day's slices, and the position to ask from next. It reads only those that may have changed since
// the last look, so that a round does not take longer as the day fills.
func (j *Judge) slicesNow(ctx context.Context, day clickstore.Day, last look) (present []clickstore.Slice, position int64, err error) {
	arrivals, err := j.clicks.Arrivals(ctx, day, last.position)
	if err != nil {
		return nil, 0, err
	}
	// The notes of touch are kept until their slices have been read.
	j.revising.Lock()
	defer j.revising.Unlock()
	if arrivals.Anywhere {
		present, err = j.clicks.Slices(ctx, day)
	} else {
		present, err = j.reread(ctx, day, last.slices, slices.AppendSeq(arrivals.Starts, maps.Keys(j.touched[day])))
	}
	if err == nil {
		delete(j.touched, day)
	}
	return present, arrivals.Next, err
}

// reread returns the known slices, with those that begin at the given times as they are now.
func (j *Judge) reread(ctx context.Context, day clickstore.Day, known []clickstore.Slice, starts []time.Time) ([]clickstore.Slice, error) {
	present := slices.Clone(known)
	for _, s := range stretches(starts) {
		fresh, err := j.clicks.SlicesIn(ctx, day, s.from, s.to)
		if err != nil {
			return nil, err
		}
		present = append(slices.DeleteFunc(present, func(slice clickstore.Slice) bool { return s.holds(slice.Start) }), fresh...)
	}
	slices.SortFunc(present, func(a, b clickstore.Slice) int { return a.Start.Compare(b.Start) })
	return present, nil
}

// stretches covers the slices that begin at the given times, bridging gaps that are as short as mostStretches allows.
func stretches(starts []time.Time) []span {
	slices.SortFunc(starts, time.Time.Compare)
	for gap := clickstore.SliceLength; ; gap *= 2 {
		var spans []span
		for _, start := range starts {
			if len(spans) == 0 || start.Sub(spans[len(spans)-1].to) > gap {
				spans = append(spans, span{from: start})
			}
			spans[len(spans)-1].to = start.Add(clickstore.SliceLength)
		}
		if len(spans) <= mostStretches {
			return spans
		}
	}
}

// touch notes that a click is about to be changed. The caller holds the lock.
func (j *Judge) touch(c *clickstore.Click) {
	day := clickstore.Day{Workspace: c.Workspace, Number: clickstore.DayNumber(c.Time)}
	if j.touched[day] == nil {
		j.touched[day] = map[time.Time]bool{}
	}
	j.touched[day][clickstore.SliceOf(c).Start] = true
}
