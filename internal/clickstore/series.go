package clickstore

import (
	"context"
	"fmt"
	"time"
)

// Totals counts people, and bots beside them.
func (s *Store) Totals(ctx context.Context, q Query) (Totals, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	var totals Totals
	q.Traffic = All
	r, err := s.report(ctx, q)
	if err != nil {
		return totals, err
	}
	e := edgesOf(q.From, q.To)
	rolled, raw := r.split(e.keepVisitors)
	r.addSlots(bigint("traffic = 'bot'"), "traffic <> 'all'", e, rolled)
	r.addClicks(bigint(r.isBot()), raw)
	r.addEarnings("is_bot", bySlot, rolled)
	r.addConversions(bigint(r.isBot()), raw)
	err = sum(ctx, r, "true", "", func(bot int64, c Counts) {
		if bot == 1 {
			totals.Bots = c.Clicks
		} else {
			totals.Counts = c
		}
	})
	return totals, err
}

// Series counts each bucket.
func (s *Store) Series(ctx context.Context, q Query, instants []time.Time) ([]Counts, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	r, e, err := s.bucketed(ctx, q, instants)
	if err != nil {
		return nil, err
	}
	key := r.bucket("time", e)
	rolled, raw := r.split(e.keepVisitors)
	r.addSlots(key, r.slotsOfTraffic(), e, rolled)
	r.addClicks(key, raw)
	r.addEarnings(r.bucket("number", e), bySlot, rolled)
	r.addConversions(key, raw)
	series := make([]Counts, len(e)-1)
	return series, sum(ctx, r, "true", "", func(bucket int64, c Counts) { series[bucket] = c })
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
	r.add(part{key: key, clicks: "sum(clicks)", visitors: visitors, from: "slots", where: allOf(within(r.q), traffic, inBuilds(days))})
}

// Volume counts the clicks of each bucket.
func (s *Store) Volume(ctx context.Context, q Query, instants []time.Time) ([]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	r, e, err := s.bucketed(ctx, q, instants)
	if err != nil {
		return nil, err
	}
	var parts []string
	rolled, raw := r.split(e.keepSlots)
	if len(rolled) > 0 {
		parts = append(parts, fill(`
			SELECT {bucket} AS bucket, CAST(sum(clicks) AS BIGINT) AS volume
			FROM slots
			WHERE {where}
			GROUP BY bucket`, with{"bucket": r.bucket("time", e), "where": allOf(within(r.q), r.slotsOfTraffic(), inBuilds(rolled))}))
	}
	if len(raw) > 0 {
		parts = append(parts, fill(`
			SELECT {bucket} AS bucket, CAST(count(*) AS BIGINT) AS volume
			FROM clicks{final}
			WHERE {where}
			GROUP BY bucket`, with{"bucket": r.bucket("time", e), "final": r.Final, "where": allOf(r.scope, onDays(raw))}))
	}
	volume := make([]int64, len(e)-1)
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
}

// VolumeByLink counts the clicks of each bucket for each link that has any.
func (s *Store) VolumeByLink(ctx context.Context, q Query, instants []time.Time) (map[int64][]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	r, e, err := s.bucketed(ctx, q, instants)
	if err != nil {
		return nil, err
	}
	volumes := map[int64][]int64{}
	sql := fill(`
		SELECT link, {bucket} AS bucket, CAST(count(*) AS BIGINT) AS volume
		FROM clicks{final}
		WHERE {where}
		GROUP BY link, bucket`, with{"bucket": r.bucket("time", e), "final": r.Final, "where": allOf(r.scope, onDays(r.days))})
	return volumes, r.run(ctx, sql, func(row Row) error {
		var link, bucket, clicks int64
		if err := row.Scan(&link, &bucket, &clicks); err != nil {
			return err
		}
		if volumes[link] == nil {
			volumes[link] = make([]int64, len(e)-1)
		}
		volumes[link][bucket] = clicks
		return nil
	})
}

// bucketed starts a report on the part of a query's range that the edges cover.
func (s *Store) bucketed(ctx context.Context, q Query, instants []time.Time) (*report, edges, error) {
	if len(instants) < 2 {
		return nil, nil, fmt.Errorf("a series needs at least 2 edges, not %d", len(instants))
	}
	q.From, q.To = instants[0], instants[len(instants)-1]
	r, err := s.report(ctx, q)
	return r, edgesOf(instants...), err
}
