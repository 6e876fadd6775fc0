package verdict

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

const (
	// spanRows bounds the visitors that the click store counts at once.
	spanRows = 8_000_000
	// spanGap is the longest stretch of unchanged slices that is read again, to spare a query.
	spanGap = 10 * time.Minute
	// visitorsAtOnce is how many visitors are asked for in one query.
	visitorsAtOnce = 10_000

	// nearby is far enough from a new click to reach the HEAD before it, or the rest of the shortest sweep.
	nearby = max(getAfterHead, (doubtedSweepLinks-1)*runPause)
)

// span is a part of a day in which clicks have been added.
type span struct{ from, to time.Time }

// changedSpans covers the slices that are not as they were seen.
func changedSpans(present []clickstore.Slice, known seen) []span {
	var spans []span
	var rows int64
	skipped := false
	for _, slice := range present {
		if rows += slice.Rows; known.has(slice) {
			skipped = true
			continue
		}
		if len(spans) == 0 || rows > spanRows || (skipped && slice.Start.Sub(spans[len(spans)-1].to) > spanGap) {
			spans, rows = append(spans, span{from: slice.Start}), slice.Rows
		}
		spans[len(spans)-1].to, skipped = slice.Start.Add(clickstore.SliceLength), false
	}
	return spans
}

// widened returns the query for the clicks in and around a span. It stays within the day, as a visitor does.
func (s span) widened(by time.Duration, day clickstore.Day) clickstore.Query {
	q := day.Whole().Query
	if from := s.from.Add(-by); from.After(q.From) {
		q.From = from
	}
	if to := s.to.Add(by); to.Before(q.To) {
		q.To = to
	}
	return q
}

// judgeSpan judges the visitors who were busy in or near a span. The click store picks them, so most clicks are never read.
func (j *Judge) judgeSpan(ctx context.Context, day clickstore.Day, s span, revised revisions) error {
	// A lone click may show that a sweep up to crowdReach away was a crowd's, or be one more of a gateway's.
	busy, err := j.clicks.BusyVisitors(ctx, s.widened(nearby, day), s.widened(crowdReach, day), doubtedSweepLinks)
	if err != nil {
		return err
	}
	for visitors := range slices.Chunk(busy, visitorsAtOnce) {
		if err := j.judgeVisitors(ctx, day, s, visitors, revised); err != nil {
			return err
		}
	}
	return nil
}

// judgeVisitors judges the clicks that a span can bear on, by the clicks that can bear on those.
func (j *Judge) judgeVisitors(ctx context.Context, day clickstore.Day, s span, visitors []uint64, revised revisions) error {
	j.revising.Lock()
	defer j.revising.Unlock()
	judged := s.widened(gatewayWindow, day)
	var visits []visit
	var changed []clickstore.Click
	judgeOne := func() error {
		findSigns(visits)
		for _, v := range visits {
			if v.Millis < judged.From.UnixMilli() || v.Millis >= judged.To.UnixMilli() {
				continue
			}
			c, isChanged, err := v.revised(day.Workspace)
			if isChanged {
				changed = append(changed, c)
			}
			// A click outside the span may have arrived just now, so its slice is left to look changed.
			if isChanged && !c.Time.Before(s.from) && c.Time.Before(s.to) {
				revised.add(&c)
			}
			if len(changed) == reviseAtOnce {
				err, changed = j.clicks.Revise(ctx, changed), changed[:0]
			}
			if err != nil {
				return err
			}
		}
		visits = visits[:0]
		return nil
	}
	err := j.clicks.EachVisit(ctx, s.widened(2*gatewayWindow, day), visitors, func(v *clickstore.Visit) (err error) {
		if len(visits) > 0 && visits[0].Visitor != v.Visitor {
			err = judgeOne()
		}
		visits = append(visits, visit{Visit: *v})
		return err
	})
	if err == nil {
		err = judgeOne()
	}
	if err != nil {
		return err
	}
	return j.clicks.Revise(ctx, changed)
}

// revised returns the click's new verdict, if what was found changes it.
func (v *visit) revised(workspace int64) (c clickstore.Click, changed bool, err error) {
	// A bot that has no revision was one from the start.
	if v.found == v.Signs&sign.Behaviour || (v.IsBot && v.Revision == "") {
		return c, false, nil
	}
	c = clickstore.Click{Workspace: workspace, Link: v.Link, Time: time.UnixMilli(v.Millis), ID: v.ID, Signs: v.Signs, Revision: v.Revision}
	r, err := recordOf(&c)
	if err != nil || !r.openToBehaviour(c.Signs) {
		return c, false, err
	}
	// Its conversion counts at once, so that a buyer is not a bot even for a moment.
	if r.Found = v.found; v.Converted {
		r.convert()
	}
	r.decide(&c)
	return c, true, nil
}
