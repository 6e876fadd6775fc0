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
	spanRows = 12_000_000
	// spanGap is the longest stretch of unchanged slices that is read again, to spare a query.
	spanGap = 10 * time.Minute
	// visitorsAtOnce is how many visitors are asked for in one query.
	visitorsAtOnce = 50_000
	// changesAtOnce is how many new verdicts are held before they are written. Each write reads its whole range of time.
	changesAtOnce = 100_000

	// nearby is far enough from a new click to reach the HEAD before it, or the rest of its burst.
	nearby = max(getAfterHead, burstLength)
	// runReach is how far from a span a run is judged anew. The clicks that are read reach two crowds further.
	runReach = gatewayWindow - 2*crowdReach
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

func (s span) holds(t time.Time) bool { return !t.Before(s.from) && t.Before(s.to) }

// rowsIn counts the rows of the slices that overlap a range.
func rowsIn(q clickstore.Query, present []clickstore.Slice) (rows int64) {
	for _, slice := range present {
		if slice.Start.Before(q.To) && slice.Start.Add(clickstore.SliceLength).After(q.From) {
			rows += slice.Rows
		}
	}
	return rows
}

// judgeSpan judges the visitors who clicked in a span, and were busy near it or are watched. The click store picks them,
// so most clicks are never read.
func (j *Judge) judgeSpan(ctx context.Context, day clickstore.Day, s span, present []clickstore.Slice, revised revisions) error {
	if j.watched[day] == nil {
		j.watched[day] = watched{}
	}
	q := clickstore.Busy{Changed: s.widened(0, day), Near: s.widened(nearby, day), Clicks: burstClicks, Watched: j.watched[day].near(s)}
	q.Rows = rowsIn(q.Near, present)
	busy, err := j.clicks.BusyVisitors(ctx, q)
	if err != nil {
		return err
	}
	for visitors := range slices.Chunk(busy, visitorsAtOnce) {
		if err := j.judgeVisitors(ctx, day, s, present, visitors, revised); err != nil {
			return err
		}
	}
	return nil
}

// judgeVisitors judges the clicks that a span can bear on.
func (j *Judge) judgeVisitors(ctx context.Context, day clickstore.Day, s span, present []clickstore.Slice, visitors []uint64, revised revisions) error {
	j.revising.Lock()
	defer j.revising.Unlock()
	runs := span{s.from.Add(-runReach), s.to.Add(runReach)}
	var visits []visit
	// Most of these visitors are scanners with a sweep each, and growing a list of whole clicks is dear.
	changed := make([]clickstore.Click, 0, min(changesAtOnce, 2*doubtedSweepLinks*len(visitors)))
	judgeOne := func() error {
		findSigns(visits)
		j.watched[day].addBursts(visits)
		for _, v := range visits {
			// More clicks never make a gateway less of one, so its sign stays although its evidence may not have been read.
			v.found |= v.Signs & sign.Gateway
			if !runs.holds(time.UnixMilli(v.Millis)) {
				v.found = v.found&sign.Gateway | v.Signs&sign.Behaviour
			}
			c, isChanged, err := v.revised(day.Workspace)
			if isChanged {
				changed = append(changed, c)
			}
			// A click outside the span may have arrived just now, so its slice is left to look changed.
			if isChanged && s.holds(c.Time) {
				revised.add(&c)
			}
			if len(changed) == changesAtOnce {
				err, changed = j.clicks.Revise(ctx, changed), changed[:0]
			}
			if err != nil {
				return err
			}
		}
		visits = visits[:0]
		return nil
	}
	// Across a silence of crowdReach only a gateway's clicks bear on each other.
	which := clickstore.Visits{
		Visitors: visitors, Changed: s.widened(0, day), Near: s.widened(crowdReach, day), Whole: s.widened(gatewayWindow, day), Many: gatewayLinks,
	}
	which.Rows = rowsIn(which.Whole, present)
	err := j.clicks.EachVisit(ctx, which, func(v *clickstore.Visit) (err error) {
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
	if r.Found = r.Found&^sign.Behaviour | v.found; v.Converted {
		r.convert()
	}
	r.decide(&c)
	return c, true, nil
}
