package clickstore

import (
	"context"
	"fmt"
	"time"
)

// Totals counts people, and bots beside them.
func (s *Store) Totals(ctx context.Context, q Query) (Totals, error) {
	q.Traffic, q.Omit = All, Omitted{}
	return answer(ctx, s, q, func(ctx context.Context, r *report) (totals Totals, err error) {
		if err := r.useRollups(ctx, ""); err != nil {
			return totals, err
		}
		e := edgesOf(q.From, q.To)
		rolled, raw := split(r.days, e.keepVisitors)
		r.addSlots(bigint("traffic = 'bot'"), "traffic <> 'all'", e, rolled)
		r.addClicks(bigint(r.isBot()), raw)
		if err := r.addEarnings(ctx, bigint(r.isBot()), earningsBy{dimension: bySlot, key: "is_bot"}, rolled); err != nil {
			return totals, err
		}
		err = sum(ctx, r, "true", "", func(bot int64, c Counts) {
			if bot == 1 {
				totals.Bots = c.Clicks
			} else {
				totals.Counts = c
			}
		})
		return totals, err
	})
}

// Series counts each bucket.
func (s *Store) Series(ctx context.Context, q Query, instants []time.Time) ([]Counts, error) {
	return bucketed(ctx, s, q, instants, func(ctx context.Context, r *report, e edges) ([]Counts, error) {
		if err := r.useRollups(ctx, ""); err != nil {
			return nil, err
		}
		usable := e.keepVisitors
		if q.Omit.Visitors {
			usable = e.keepSlots
		}
		key := r.bucket("time", e)
		rolled, raw := split(r.days, usable)
		surveyed, err := r.survey(ctx, raw, e.keepSlots)
		if err != nil {
			return nil, err
		}
		r.addSlots(key, r.slotsOfTraffic(), e, surveyed.others(rolled))
		r.addClicks(key, surveyed.others(raw))
		if err := r.addEarnings(ctx, key, earningsBy{dimension: bySlot, key: r.bucket("number", e)}, rolled); err != nil {
			return nil, err
		}
		series := make([]Counts, len(e)-1)
		err = sum(ctx, r, "true", "", func(bucket int64, c Counts) { series[bucket] = c })
		for _, slot := range surveyed.slots {
			series[e.index(slot.start)].Clicks += slot.of(q.Traffic)
		}
		return series, err
	})
}

// addSlots counts clicks and visitors from the slots of days that at most one edge cuts. A slot before that edge adds
// its arrivals to its bucket, and a slot after it its departures.
func (r *report) addSlots(key, traffic string, e edges, days []dayState) {
	if len(days) == 0 {
		return
	}
	midnight := fmt.Sprintf("day * %d", dayMillis)
	visitors := fill(`
		sum(CASE
			WHEN {midnight} >= {first_edge}
				AND {bucket_of_midnight} = {bucket_of_slot}
			THEN arrivals
			ELSE departures
		END)`, with{"midnight": midnight, "first_edge": e[0], "bucket_of_midnight": r.bucket(midnight, e), "bucket_of_slot": r.bucket("time", e)})
	r.add(part{
		key: key, clicks: "sum(clicks)", visitors: r.visitors(visitors),
		from: r.shelf.table("slots"), where: allOf(r.shelf.owns(), during(r.q), traffic, inBuilds(days)),
	})
}

// Volume counts the clicks of each bucket.
func (s *Store) Volume(ctx context.Context, q Query, instants []time.Time) ([]int64, error) {
	q.Omit = Omitted{Visitors: true, Conversions: true}
	return bucketed(ctx, s, q, instants, func(ctx context.Context, r *report, e edges) ([]int64, error) {
		if err := r.useRollups(ctx, ""); err != nil {
			return nil, err
		}
		rolled, raw := split(r.days, e.keepSlots)
		surveyed, err := r.survey(ctx, raw, e.keepSlots)
		if err != nil {
			return nil, err
		}
		rolled, raw = surveyed.others(rolled), surveyed.others(raw)
		volume := make([]int64, len(e)-1)
		for _, slot := range surveyed.slots {
			volume[e.index(slot.start)] += slot.of(q.Traffic)
		}
		var parts []string
		add := func(clicks, table, where string) {
			parts = append(parts, fill(`
				SELECT {bucket} AS bucket, CAST({clicks} AS BIGINT) AS volume
				FROM {table}
				WHERE {where}
				GROUP BY bucket`, with{"bucket": r.bucket("time", e), "clicks": clicks, "table": table, "where": where}))
		}
		if len(rolled) > 0 {
			add("sum(clicks)", r.shelf.table("slots"), allOf(r.shelf.owns(), during(r.q), r.slotsOfTraffic(), inBuilds(rolled)))
		}
		for _, raw := range r.rawClicks(raw) {
			add("count(*)", raw.table, raw.where)
		}
		if len(parts) == 0 {
			return volume, nil
		}
		var bucket, clicks int64
		return volume, r.run(ctx, union(parts...), func(row Row) error {
			if err := row.Scan(&bucket, &clicks); err != nil {
				return err
			}
			volume[bucket] += clicks
			return nil
		})
	})
}

// bucketed answers for the part of a query's range that the edges cover.
func bucketed[T any](ctx context.Context, s *Store, q Query, instants []time.Time, work func(context.Context, *report, edges) (T, error)) (T, error) {
	if len(instants) < 2 {
		var none T
		return none, fmt.Errorf("a series needs at least 2 edges, not %d", len(instants))
	}
	q.From, q.To = instants[0], instants[len(instants)-1]
	return answer(ctx, s, q, func(ctx context.Context, r *report) (T, error) { return work(ctx, r, edgesOf(instants...)) })
}
