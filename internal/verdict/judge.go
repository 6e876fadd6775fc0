package verdict

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/jobs"
)

const (
	// roundLimit is how long a round goes on to further days, so that a large import does not hold up today's verdicts.
	roundLimit = 10 * time.Second
	// reviseAtOnce is how many changed clicks are held before they are written.
	reviseAtOnce = 30_000
)

// Judge keeps the verdicts of one click store up to date. It alone changes them, so no two changes of a click cross.
//
// A crash loses nothing. The days that are not recorded as judged are its queue, and judging a day twice changes nothing.
type Judge struct {
	clicks *clickstore.Store
	marks  MarkStore
	// revising is held from reading clicks until their new verdicts are written.
	revising sync.Mutex

	// touched holds, by day, the starts of the slices in which revise has changed a click. ClickHouse no longer knows when
	// such a click arrived. The lock above guards it.
	touched map[clickstore.Day]map[time.Time]bool

	// looks holds how each unjudged day was when it was last judged, so that only what is new is read again.
	looks map[clickstore.Day]look
	// watched holds what those looks have learnt of each day's visitors.
	watched map[clickstore.Day]watched
	// closed holds the stamp of the clicks of each day that was recorded as judged, so that a late conversion does not
	// have them all read again.
	closed map[clickstore.Day]int64
	// doneAt is the store's count of writes before the last round, if that left nothing to do.
	doneAt int64
}

type look struct {
	day clickstore.UnjudgedDay
	// slices holds each slice as it was last read, oldest first, and position the point from which arrivals are news.
	slices   []clickstore.Slice
	position int64
	seen     seen
}

// NewJudge returns a judge that assumes nothing about the work of earlier ones.
func NewJudge(clicks *clickstore.Store, marks MarkStore) *Judge {
	return &Judge{
		clicks: clicks, marks: marks, watched: map[clickstore.Day]watched{},
		looks: map[clickstore.Day]look{}, closed: map[clickstore.Day]int64{}, touched: map[clickstore.Day]map[time.Time]bool{},
	}
}

// Jobs returns the judge's work. The two share a lock, so they must run in one group.
func (j *Judge) Jobs() []jobs.Job {
	return []jobs.Job{
		// Evidence that just misses one round is judged by the end of the next, which leaves it 10 s to get here.
		{Name: "verdicts", Every: 3 * time.Second, Rest: 30, Within: 50 * time.Second, Run: j.round},
		{Name: "marks", Every: time.Second, Run: j.applyMarks},
	}
}

// CatchUp does at once what the jobs would do in time, in a store that nothing else is judging.
func (j *Judge) CatchUp(ctx context.Context) error {
	if err := j.applyMarks(ctx, time.Now()); err != nil {
		return err
	}
	// The second pass finds the days that the first has changed, and records them as judged.
	for range 2 {
		if _, err := j.judgeDays(ctx, time.Now(), func() bool { return true }); err != nil {
			return err
		}
	}
	return nil
}

func (j *Judge) round(ctx context.Context, now time.Time) error {
	writes, err := j.clicks.WriteCount(ctx)
	if err != nil || writes == j.doneAt {
		return err
	}
	began := time.Now()
	done, err := j.judgeDays(ctx, now, func() bool { return time.Since(began) < roundLimit })
	if done && err == nil {
		j.doneAt = writes
	}
	return err
}

// judgeDays judges the days that have changed, newest first, for as long as there is time.
func (j *Judge) judgeDays(ctx context.Context, now time.Time, hasTime func() bool) (done bool, err error) {
	days, err := j.clicks.UnjudgedDays(ctx)
	if err != nil {
		return false, err
	}
	// Among the workspaces of one day, one that has had no look yet goes first, so that a busy one starves none.
	slices.SortStableFunc(days, func(a, b clickstore.UnjudgedDay) int {
		return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(len(j.looks[a.Day].seen), len(j.looks[b.Day].seen)))
	})
	done = true
	var over []clickstore.UnjudgedDay
	var failure error
	for _, day := range days {
		if !hasTime() || ctx.Err() != nil {
			done = false
			break
		}
		if j.looks[day.Day].day != day || day.Writing {
			if err := j.judgeDay(ctx, day); err != nil {
				// One day that fails must not block those before it.
				failure = cmp.Or(failure, err)
				continue
			}
		}
		// Today is not recorded, which spares a write in every round, at the price of reading it once after a restart.
		if day.Writing {
			done = false
		} else if day.Number < clickstore.DayNumber(now) {
			over, j.closed[day.Day] = append(over, day), day.ClickStamp
			// A look can take a megabyte, and a round can cover a year.
			delete(j.looks, day.Day)
			delete(j.watched, day.Day)
		}
	}
	if err := j.clicks.SetJudged(ctx, over); err != nil {
		return false, errors.Join(failure, err)
	}
	return done, cmp.Or(failure, ctx.Err())
}

func (j *Judge) judgeDay(ctx context.Context, day clickstore.UnjudgedDay) error {
	ctx, cancel := context.WithTimeout(ctx, clickstore.TimeLimit)
	defer cancel()
	if j.closed[day.Day] == day.ClickStamp {
		return j.judgeConverted(ctx, day)
	}
	last, lookedBefore := j.looks[day.Day]
	present, position, err := j.slicesNow(ctx, day.Day, last)
	if err != nil {
		return err
	}
	// If the rest fails, these slices are still not as they were seen.
	if lookedBefore {
		j.looks[day.Day] = look{slices: present, position: position, seen: last.seen}
	}
	if !lookedBefore {
		if err := j.dropLostMarks(ctx, day.Day); err != nil {
			return err
		}
	}
	spans, revised := changedSpans(present, last.seen), revisions{}
	for _, s := range slices.Backward(spans) {
		if err := j.judgeSpan(ctx, day.Day, s, present, revised); err != nil {
			return err
		}
	}
	if err := j.judgeConverted(ctx, day); err != nil {
		return err
	}
	j.looks[day.Day] = look{day, present, position, last.seen.after(present, revised)}
	return nil
}

// judgeConverted looks at the whole day, since a conversion may be stored before its click, or long after it.
func (j *Judge) judgeConverted(ctx context.Context, day clickstore.UnjudgedDay) error {
	if day.Conversions == 0 {
		return nil
	}
	q := day.Whole()
	q.ConvertedBots = true
	return j.revise(ctx, q, func(_ *clickstore.Click, r *record) { r.convert() })
}

// revise lets change edit the record of each click of a selection, and writes the clicks that it has changed.
func (j *Judge) revise(ctx context.Context, q clickstore.Selection, change func(*clickstore.Click, *record)) error {
	j.revising.Lock()
	defer j.revising.Unlock()
	var changed []clickstore.Click
	err := j.clicks.EachSelected(ctx, q, func(c *clickstore.Click) error {
		r, err := recordOf(c)
		if err != nil {
			return err
		}
		change(c, &r)
		revised := *c
		if r.decide(&revised); revised != *c {
			changed = append(changed, revised)
			j.touch(c)
		}
		if len(changed) == reviseAtOnce {
			err, changed = j.clicks.Revise(ctx, changed), changed[:0]
		}
		return err
	})
	if err != nil {
		return err
	}
	return j.clicks.Revise(ctx, changed)
}
