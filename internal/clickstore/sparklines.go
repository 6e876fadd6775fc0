package clickstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// VolumeByLink counts the clicks of each bucket for each link that has any. The rollups of links serve the UTC days that
// lie in one bucket. On other days a link is read from the slots of its own scope, which a busy one has, or else raw.
func (s *Store) VolumeByLink(ctx context.Context, q Query, instants []time.Time) (map[int64][]int64, error) {
	return bucketed(ctx, s, q, instants, func(ctx context.Context, r *report, e edges) (map[int64][]int64, error) {
		var parts []string
		add := func(link, instant, clicks, table, where string) {
			parts = append(parts, fill(`
				SELECT {link} AS of_link, {bucket} AS bucket, CAST({clicks} AS BIGINT) AS volume
				FROM {table}
				WHERE {where}
				GROUP BY of_link, bucket`, with{"link": link, "bucket": r.bucket(instant, e), "clicks": clicks, "table": table, "where": where}))
		}
		if err := r.useRollups(ctx, ByLink); err != nil {
			return nil, err
		}
		own, err := r.narrowing(r.own, "number")
		if err != nil {
			return nil, err
		}
		rolled, cut := split(r.days, e.keepWhole)
		if clicks, _ := r.rolledMeasures(); len(rolled) > 0 {
			add("number", fmt.Sprintf("day * %d", dayMillis), "sum("+clicks+")", r.shelf.table("rollups"), r.inRollups(ByLink, own, rolled))
		}
		slotted, err := r.slottedLinks(ctx, cut, e)
		if err != nil {
			return nil, err
		}
		busy := slices.Sorted(maps.Keys(slotted))
		for _, link := range busy {
			rolled, raw := split(slotted[link].days, e.keepSlots)
			add(bigint(fmt.Sprint(link)), "time", "sum(clicks)", "scoped_slots", allOf(slotted[link].owns(), during(r.q), r.slotsOfTraffic(), inBuilds(rolled)))
			for _, raw := range r.rawClicks(raw) {
				add("link", "time", "count(*)", raw.table, allOf(raw.where, fmt.Sprintf("link = %d", link)))
			}
		}
		for _, raw := range r.rawClicks(cut) {
			add("link", "time", "count(*)", raw.table, allOf(raw.where, negated(among("link", busy), true)))
		}
		volumes := map[int64][]int64{}
		if len(parts) == 0 {
			return volumes, nil
		}
		return volumes, r.run(ctx, union(parts...), func(row Row) error {
			var link, bucket, clicks int64
			if err := row.Scan(&link, &bucket, &clicks); err != nil {
				return err
			}
			if volumes[link] == nil {
				volumes[link] = make([]int64, len(e)-1)
			}
			volumes[link][bucket] += clicks
			return nil
		})
	})
}

// shelvedDays are days with the builds of one scope.
type shelvedDays struct {
	shelf
	days []dayState
}

// slottedLinks returns those of the links that a query names whose own scopes have slots for some of the days.
func (r *report) slottedLinks(ctx context.Context, days []dayState, e edges) (map[int64]shelvedDays, error) {
	scope, slotted := ScopeOf(r.q), map[int64]shelvedDays{}
	if len(scope.Links) == 0 || scope.Links[0].Exclude || len(scope.Links[0].IDs) > inlineLimit {
		return slotted, nil
	}
	links := map[int64]int64{}
	for _, link := range scope.Links[0].IDs {
		if !slices.Contains(r.hidden, link) {
			links[Scope{scope.Workspace, scope.Filters, []LinkSet{{IDs: []int64{link}}}}.Key()] = link
		}
	}
	scoped, err := r.store.daysOfScopes(ctx, days, slices.Collect(maps.Keys(links)))
	for key, link := range links {
		if rolled, _ := split(scoped[key], e.keepSlots); len(rolled) > 0 {
			slotted[link] = shelvedDays{shelf{scope.Workspace, key}, scoped[key]}
		}
	}
	return slotted, err
}
