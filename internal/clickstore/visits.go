package clickstore

import (
	"context"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

const (
	// fewestSkipped is the number of rows in a range from which skipping most of them is worth a second query.
	fewestSkipped = 1_000_000
	// mostStretches bounds the scans of one query.
	mostStretches = 100
)

// Visit is the part of a click that its behaviour is judged by. It is far cheaper to read than the whole.
type Visit struct {
	Visitor, ID  uint64
	Link, Millis int64
	Signs        sign.Set
	Revision     string
	// Client is the same for clicks with one language and one referrer.
	Client string
	// Handheld is true for a phone or a tablet.
	Handheld                   bool
	Imported, IsBot, Converted bool
}

// EachVisit streams the telling clicks of some visitors in a range of one day, by visitor and then from the oldest.
// The range holds about the given number of rows.
func (s *Store) EachVisit(ctx context.Context, q Query, stored int64, visitors []uint64, visit func(*Visit) error) error {
	b := s.statement()
	handheld, err := b.filter(Filter{Dimension: "device", Values: []string{"mobile", "tablet"}})
	if err != nil {
		return err
	}
	theirs := "visitor IN (SELECT item FROM " + b.table(visitors, nil) + ")"
	rows, wanted := "clicks", allOf(within(q), b.ofOneClient(), theirs)
	if b.Final != "" {
		// A replay may have given a click another visitor, so all the rows of its id take part.
		rows = fill(`
			(
				SELECT workspace, link, time, id, visitor, signs, revision, imported, language, referrer, device, bot
				FROM clicks
				WHERE {around} AND id IN (SELECT id FROM clicks WHERE {around} AND {theirs})
				{latest}
			) AS latest`, with{"around": b.around(q), "theirs": theirs, "latest": Latest})
	} else if stored >= fewestSkipped {
		if rows, err = b.stretchesWith(ctx, q, theirs); err != nil {
			return err
		}
	}
	sql := fill(`
		SELECT visitor, id, link, time, signs, coalesce(revision, '') AS revised,
			concat(CAST(language AS VARCHAR), ' ', CAST(referrer AS VARCHAR)) AS client,
			imported, CAST({handheld} AS BOOLEAN) AS handheld, CAST({is_bot} AS BOOLEAN) AS is_bot, CAST({converted} AS BOOLEAN) AS converted
		FROM {rows}
		WHERE {wanted}
		ORDER BY visitor, time, link, id`, with{"handheld": handheld, "is_bot": b.isBot(), "converted": converted(q), "rows": rows, "wanted": wanted})
	var v Visit
	fields := []any{&v.Visitor, &v.ID, &v.Link, &v.Millis, (*uint32)(&v.Signs), &v.Revision, &v.Client, &v.Imported, &v.Handheld, &v.IsBot, &v.Converted}
	return b.run(ctx, sql, func(row Row) error {
		if err := row.Scan(fields...); err != nil {
			return err
		}
		return visit(&v)
	})
}

// stretchesWith returns a table of a range's clicks that holds at least those which meet a condition. Looking for them
// reads only their times and the condition's columns, so the other columns are then read only where they are.
func (b *statement) stretchesWith(ctx context.Context, q Query, condition string) (string, error) {
	sql := fill(`
		SELECT min(time) AS earliest, max(time) AS newest
		FROM clicks
		WHERE {within} AND {condition}
		GROUP BY {second}
		ORDER BY earliest`, with{"within": within(q), "condition": condition, "second": b.divide("time", 1000)})
	var stretches []stretch
	err := b.run(ctx, sql, func(row Row) error {
		var s stretch
		err := row.Scan(&s.earliest, &s.newest)
		stretches = append(stretches, s)
		return err
	})
	if err != nil || len(stretches) == 0 {
		return "clicks", err
	}
	stretches = bridged(stretches, 1000)
	for gap := int64(2000); len(stretches) > mostStretches; gap *= 2 {
		stretches = bridged(stretches, gap)
	}
	scans := make([]string, len(stretches))
	for i, s := range stretches {
		scans[i] = fmt.Sprintf("SELECT * FROM clicks WHERE time BETWEEN %d AND %d", s.earliest, s.newest)
	}
	return "(" + union(scans...) + ") AS stretches", nil
}

type stretch struct{ earliest, newest int64 }

// bridged joins the stretches, given oldest first, that are at most so many milliseconds apart.
func bridged(stretches []stretch, gap int64) (joined []stretch) {
	for _, s := range stretches {
		if last := len(joined) - 1; last >= 0 && s.earliest-joined[last].newest <= gap {
			joined[last].newest = s.newest
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
