package clickstore

import (
	"context"
	"fmt"
	"time"
)

// Clicks returns the newest clicks that come after a position.
func (s *Store) Clicks(ctx context.Context, q Query, after Position, limit int) ([]Click, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	resume := "true"
	if !after.Time.IsZero() {
		resume = beyond("<", after)
		if end := after.Time.Add(time.Millisecond); end.Before(q.To) {
			q.To = end
		}
	}
	r, err := s.report(ctx, q)
	if err != nil {
		return nil, err
	}
	var clicks []Click
	// The last day nearly always fills the list. Where it does not, the window widens quickly.
	for days, window := r.days, 1; len(days) > 0 && len(clicks) < limit; window *= 20 {
		start := max(len(days)-window, 0)
		where := allOf(r.scope(), resume, onDays(days[start:]))
		days = days[:start]
		// Finding the oldest time first spares reading the text of every click in the window.
		var found, oldest int64
		wanted := limit - len(clicks)
		sql := fill(`
			SELECT CAST(count(*) AS BIGINT) AS found, coalesce(min(time), 0) AS oldest
			FROM (
				SELECT time FROM clicks{final}
				WHERE {where}
				ORDER BY time DESC LIMIT {wanted}
			) AS newest`, with{"final": r.Final, "where": where, "wanted": wanted})
		err := r.run(ctx, sql, func(row Row) error { return row.Scan(&found, &oldest) })
		if err == nil && found > 0 {
			order := fmt.Sprintf("time DESC, link DESC, id DESC LIMIT %d", wanted)
			err = r.eachClick(ctx, allOf(where, fmt.Sprintf("time >= %d", oldest)), order, func(c *Click) error {
				clicks = append(clicks, *c)
				return nil
			})
		}
		if err == nil && window == 1 && len(clicks) < limit {
			days, err = r.withClicks(ctx, days)
		}
		if err != nil {
			return nil, err
		}
	}
	return clicks, nil
}

// withClicks leaves out the days whose rollups show that the query has no click on them, as after a campaign has ended.
func (r *report) withClicks(ctx context.Context, days []dayState) ([]dayState, error) {
	r.days = days
	if err := r.useRollups(ctx, ""); err != nil {
		return nil, err
	}
	rolled, _ := split(r.days, always)
	if len(rolled) == 0 {
		return days, nil
	}
	clicked := map[int64]bool{}
	sql := "SELECT DISTINCT day FROM " + r.shelf.table("slots") + " WHERE " + allOf(r.shelf.owns(), r.slotsOfTraffic(), inBuilds(rolled))
	err := r.engine.Query(ctx, sql, nil, func(row Row) error {
		var number int64
		err := row.Scan(&number)
		clicked[number] = true
		return err
	})
	_, days = split(r.days, func(d dayState) bool { return !clicked[d.Number] })
	return days, err
}

// forgetAfter is how many rows a stream reads before it empties the engine's cache. They take about 15 MB there.
const forgetAfter = 500_000

// EachClick streams a query's clicks from the oldest. The click is valid until visit returns.
func (s *Store) EachClick(ctx context.Context, q Query, visit func(*Click) error) error {
	return s.EachSelected(ctx, Selection{Query: q}, visit)
}

// EachSelected is EachClick for a selection.
func (s *Store) EachSelected(ctx context.Context, sel Selection, visit func(*Click) error) error {
	r, err := s.selected(ctx, sel)
	if err != nil {
		return err
	}
	days := make([]string, len(r.days))
	for i := range days {
		days[i] = onDays(r.days[i : i+1])
	}
	return r.stream(ctx, days, visit)
}

// stream visits the report's clicks that meet each of some conditions in turn.
func (r *report) stream(ctx context.Context, spans []string, visit func(*Click) error) error {
	cached := 0
	for _, span := range spans {
		for resume := "true"; ; {
			var last Position
			rows := 0
			where := allOf(r.scope(), span, resume)
			err := r.eachClick(ctx, where, "time, link, id"+r.pageLimit(), func(c *Click) error {
				last = Position{Time: c.Time, Link: c.Link, ID: c.ID}
				rows++
				return visit(c)
			})
			if cached += rows; err == nil && cached >= forgetAfter && r.Forget != nil {
				cached, err = 0, r.Forget(ctx)
			}
			if err != nil {
				return err
			}
			if !r.pageFull(rows) {
				break
			}
			resume = beyond(">", last)
		}
	}
	return nil
}

func (b *statement) pageLimit() string {
	if b.Page == 0 {
		return ""
	}
	return fmt.Sprintf(" LIMIT %d", b.Page)
}

func (b *statement) pageFull(rows int) bool { return b.Page > 0 && rows == b.Page }

// beyond is the condition that a click is less ("<") or greater (">") than a position.
func beyond(operator string, p Position) string {
	return fill("time {op}= {time} AND (time {op} {time} OR link {op} {link} OR (link = {link} AND id {op} {id}))",
		with{"op": operator, "time": p.Time.UnixMilli(), "link": p.Link, "id": p.ID})
}

func (b *statement) eachClick(ctx context.Context, where, order string, visit func(*Click) error) error {
	var c Click
	var millis int64
	fields := []any{&c.Workspace, &c.Link, &millis, &c.ID, &c.Domain, &c.Visitor, &c.Imported, (*uint32)(&c.Signs), &c.Revision}
	read := func(emit func() error) error {
		sql := fill(`
			SELECT workspace, link, time, id, domain, visitor, imported, signs, coalesce(revision, '') AS revised,
				{attributes}
			FROM clicks{final}
			WHERE {where}
			ORDER BY {order}`, with{"attributes": textColumns(), "final": b.Final, "where": where, "order": order})
		return b.run(ctx, sql, func(row Row) error {
			if err := row.Scan(fields...); err != nil {
				return err
			}
			c.Time = time.UnixMilli(millis).UTC()
			return emit()
		})
	}
	if !b.Coded {
		for _, a := range Attributes {
			fields = append(fields, a.Of(&c))
		}
		return read(func() error { return visit(new(c)) })
	}
	var page codedPage
	codes := make([]uint32, len(Attributes))
	for i := range codes {
		fields = append(fields, &codes[i])
	}
	err := read(func() error {
		page.clicks, page.codes = append(page.clicks, c), append(page.codes, codes...)
		return nil
	})
	if err != nil {
		return err
	}
	return page.each(ctx, b.engine, visit)
}
