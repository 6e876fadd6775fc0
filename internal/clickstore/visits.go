package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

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

// Visits says whose clicks to read. Its ranges lie in one day, each within the next.
type Visits struct {
	Visitors []uint64
	// A visitor's clicks outside Changed may be left out, all together, if none of them is in Near and the visitor has
	// fewer than Many in Whole.
	Changed, Near, Whole Query
	Many                 int
	// Rows is about how many clicks there are in Whole.
	Rows int64
}

// EachVisit streams the telling clicks of some visitors, by visitor and then from the oldest.
func (s *Store) EachVisit(ctx context.Context, which Visits, visit func(*Visit) error) error {
	b, q := s.statement(), which.Whole
	handheld, err := b.filter(Filter{Dimension: "device", Values: []string{"mobile", "tablet"}})
	if err != nil {
		return err
	}
	theirs := "visitor IN (SELECT item FROM " + b.table(which.Visitors, nil) + ")"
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
	} else if which.Rows >= fewestSkipped {
		if rows, err = b.stretchesOf(ctx, which, theirs); err != nil {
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

// stretchesOf returns a table that holds at least the clicks which may not be left out. Looking for them reads only
// visitors and times, so the other columns are then read only where they are.
func (b *statement) stretchesOf(ctx context.Context, which Visits, theirs string) (string, error) {
	changed := during(which.Changed)
	sql := fill(`
		SELECT visitor, min(time) AS earliest, max(time) AS newest
		FROM (
			SELECT visitor, time FROM clicks
			WHERE {whole} AND {theirs}
			QUALIFY count(*) OVER (PARTITION BY visitor) >= {many} OR max({near} AND NOT ({changed})) OVER (PARTITION BY visitor)
		) AS needed
		WHERE NOT ({changed})
		GROUP BY visitor, {second}`, with{
		"whole": within(which.Whole), "theirs": theirs, "many": which.Many, "near": during(which.Near), "changed": changed, "second": b.divide("time", 1000),
	})
	// A table must not be empty, and no visitor is 0.
	needed := map[uint64]bool{0: true}
	stretches := []stretch{{which.Changed.From.UnixMilli(), which.Changed.To.UnixMilli() - 1}}
	err := b.run(ctx, sql, func(row Row) error {
		var visitor uint64
		var s stretch
		err := row.Scan(&visitor, &s.earliest, &s.newest)
		needed[visitor], stretches = true, append(stretches, s)
		return err
	})
	if err != nil {
		return "", err
	}
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.earliest, b.earliest) })
	stretches = bridged(stretches, 250)
	for gap := int64(500); len(stretches) > mostStretches; gap *= 2 {
		stretches = bridged(stretches, gap)
	}
	scans := make([]string, len(stretches))
	for i, s := range stretches {
		scans[i] = fmt.Sprintf("SELECT * FROM clicks WHERE time BETWEEN %d AND %d", s.earliest, s.newest)
	}
	return fill(`
		(
			SELECT * FROM ({scans}) AS scanned
			WHERE ({changed}) OR visitor IN (SELECT item FROM {needed})
		) AS stretches`, with{"scans": union(scans...), "changed": changed, "needed": b.table(slices.Collect(maps.Keys(needed)), nil)}), nil
}

type stretch struct{ earliest, newest int64 }

// bridged joins the stretches, given oldest first, that are at most so many milliseconds apart.
func bridged(stretches []stretch, gap int64) (joined []stretch) {
	for _, s := range stretches {
		if last := len(joined) - 1; last >= 0 && s.earliest-joined[last].newest <= gap {
			joined[last].newest = max(joined[last].newest, s.newest)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
