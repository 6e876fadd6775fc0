package clickstore

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// ChangeClock says how an engine tells when rows were stored and revised. Its times are Unix milliseconds.
type ChangeClock struct {
	// Position is an aggregate on a workspace's rows of "writes": a time before which all of its changes can be read.
	// Latest is another, which no position has ever been past unless the clock was set back.
	Position, Latest string
	// Stored is the format of the condition that a click or a conversion was stored at a time or later. Written is the
	// same for a row of "writes", and may hold for earlier ones too.
	Stored, Written string
}

// Position returns a time before which every change to a workspace can be read, and after which all others will be.
// An earlier position that is past latest is not on this store's clock.
func (s *Store) Position(ctx context.Context, workspace int64) (position, latest int64, err error) {
	return s.position(ctx, fmt.Sprintf("workspace = %d", workspace))
}

// position is Position for the days that meet a condition.
func (s *Store) position(ctx context.Context, days string) (position, latest int64, err error) {
	clock := s.dialect.Changes
	sql := fmt.Sprintf("SELECT %s AS change_position, %s AS latest_change FROM writes WHERE %s", bigint(clock.Position), bigint(clock.Latest), days)
	err = s.engine.Query(ctx, sql, nil, func(row Row) error { return row.Scan(&position, &latest) })
	return position, latest, err
}

// EachChanged streams, once each, the clicks of a query that were stored or revised at a position or later, and all
// that it has of some other links. With left set, it also streams those that a revision may have taken out of the query.
func (s *Store) EachChanged(ctx context.Context, q Query, since int64, others []int64, visit func(c *Click, left bool) error) error {
	// Only a verdict can change, so the rest of the query says which clicks can ever have been in it.
	anyVerdict := q
	anyVerdict.Traffic, anyVerdict.Filters = All, slices.DeleteFunc(slices.Clone(q.Filters), func(f Filter) bool { return verdictOf(f.Dimension, &Click{}) != nil })
	r, err := s.report(ctx, anyVerdict)
	if err != nil {
		return err
	}
	inQuery, err := r.wants(q)
	if err != nil {
		return err
	}
	stored, revised, ofOthers := fmt.Sprintf(r.Changes.Stored, since), fmt.Sprintf("revised_at >= %d", since), r.idIn("link", others)
	written := fmt.Sprintf("day IN (SELECT day FROM writes WHERE workspace = %d AND %s)", q.Workspace, fmt.Sprintf(r.Changes.Written, since))
	spans, err := r.spans(ctx, allOf(within(q), written, "("+stored+" OR "+revised+")"), allOf(within(q), ofOthers))
	if err != nil {
		return err
	}
	r.wanted = append(r.wanted, fmt.Sprintf("(%s OR ((%s OR %s) AND %s))", revised, stored, ofOthers, allOf(append(inQuery, "true")...)))
	return r.stream(ctx, spans, func(c *Click) error { return visit(c, !q.admitsVerdict(c)) })
}

// spans returns a condition for each day on which a row meets one of two others, with the range of those rows' times.
// It reads a few columns and leaves repeats in, which is far cheaper than reading those days' clicks.
func (b *statement) spans(ctx context.Context, one, other string) (spans []string, err error) {
	sql := fill(`
		SELECT day, min(time) AS earliest, max(time) AS newest
		FROM (
			SELECT day, time FROM clicks WHERE {one}
			UNION ALL
			SELECT day, time FROM clicks WHERE {other}
		) AS changed
		GROUP BY day
		ORDER BY day`, with{"one": one, "other": other})
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	err = b.run(ctx, sql, func(row Row) error {
		var day, earliest, newest int64
		err := row.Scan(&day, &earliest, &newest)
		spans = append(spans, fmt.Sprintf("day = %d AND time BETWEEN %d AND %d", day, earliest, newest))
		return err
	})
	return spans, err
}

// verdictOf returns a click's value of a dimension that Revise can change, and nil for any other dimension.
func verdictOf(d Dimension, c *Click) *string {
	switch d {
	case "bot":
		return &c.Bot
	case "bot_reason":
		return &c.BotReason
	default:
		return nil
	}
}

func (q Query) admitsVerdict(c *Click) bool {
	if q.Traffic != All && (q.Traffic == Bots) != (c.Bot != "") {
		return false
	}
	return !slices.ContainsFunc(q.Filters, func(f Filter) bool {
		value := verdictOf(f.Dimension, c)
		return value != nil && slices.Contains(f.Values, *value) == f.Exclude
	})
}

// EndOfTime ends the range of a query that has no end.
func EndOfTime() time.Time { return time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC) }
