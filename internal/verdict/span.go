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
	spanRows = 500_000
	// spanGap is the longest stretch of unchanged minutes that is read again, to spare a query.
	spanGap = 10 * time.Minute
	// visitorsAtOnce is how many visitors have their clicks in memory together.
	visitorsAtOnce = 5000
)

// span is a part of a day in which clicks have been added.
type span struct{ from, to time.Time }

// changedSpans covers the minutes that are not as they were seen.
func changedSpans(minutes []clickstore.Minute, seen map[clickstore.Minute]bool) []span {
	var spans []span
	var rows int64
	skipped := false
	for _, m := range minutes {
		if rows += m.Rows; seen[m] {
			skipped = true
			continue
		}
		if len(spans) == 0 || rows > spanRows || (skipped && m.Start.Sub(spans[len(spans)-1].to) > spanGap) {
			spans, rows = append(spans, span{from: m.Start}), m.Rows
		}
		spans[len(spans)-1].to, skipped = m.Start.Add(time.Minute), false
	}
	return spans
}

// widened returns the selection of some visitors' clicks in and around a span. It stays within the day, as a visitor does.
func (s span) widened(by time.Duration, day clickstore.Day, visitors []uint64) clickstore.Selection {
	q := day.Whole()
	if from := s.from.Add(-by); from.After(q.From) {
		q.From = from
	}
	if to := s.to.Add(by); to.Before(q.To) {
		q.To = to
	}
	q.Visitors = visitors
	return q
}

// judgeSpan judges the visitors who were busy in or near a span. The click store picks them, so most clicks are never read.
func (j *Judge) judgeSpan(ctx context.Context, day clickstore.UnjudgedDay, s span) error {
	// A new click may show that a run up to crowdReach away was a crowd's, and the run began somewhat before that.
	near := s.widened(crowdReach+sweepLinks*runPause, day.Day, nil)
	busy, err := j.clicks.BusyVisitors(ctx, day.Day, near.From, near.To, doubtedSweepLinks)
	if err != nil {
		return err
	}
	for visitors := range slices.Chunk(busy, visitorsAtOnce) {
		if err := j.judgeVisitors(ctx, day, s, visitors); err != nil {
			return err
		}
	}
	return nil
}

// judgeVisitors judges the clicks that a span can bear on, by the clicks that can bear on those.
func (j *Judge) judgeVisitors(ctx context.Context, day clickstore.UnjudgedDay, s span, visitors []uint64) error {
	byVisitor := map[uint64][]visit{}
	err := j.clicks.EachSelected(ctx, s.widened(2*gatewayWindow, day.Day, visitors), func(c *clickstore.Click) error {
		r, err := recordOf(c)
		if telling(c) {
			byVisitor[c.Visitor] = append(byVisitor[c.Visitor], visitOf(c, r))
		}
		return err
	})
	if err != nil {
		return err
	}
	q, news := s.widened(gatewayWindow, day.Day, nil), map[key]sign.Set{}
	for visitor, visits := range byVisitor {
		findSigns(visits)
		before := len(news)
		for _, v := range visits {
			if v.open && v.found != v.signs&sign.Behaviour && v.millis >= q.From.UnixMilli() && v.millis < q.To.UnixMilli() {
				news[v.key] = v.found
			}
		}
		if len(news) > before {
			q.Visitors = append(q.Visitors, visitor)
		}
	}
	if len(news) == 0 {
		return nil
	}
	converted, err := j.converted(ctx, day, q)
	if err != nil {
		return err
	}
	return j.revise(ctx, q, func(c *clickstore.Click, r *record) {
		if found, isNew := news[keyOf(c)]; isNew {
			if r.Found = found; converted[keyOf(c)] {
				r.convert()
			}
		}
	})
}

// converted returns the clicks of a selection that have a conversion, so that none of them is a bot's even for a moment.
func (j *Judge) converted(ctx context.Context, day clickstore.UnjudgedDay, q clickstore.Selection) (map[key]bool, error) {
	keys := map[key]bool{}
	if day.Conversions == 0 {
		return keys, nil
	}
	q.Converted = true
	return keys, j.clicks.EachSelected(ctx, q, func(c *clickstore.Click) error {
		keys[keyOf(c)] = true
		return nil
	})
}
