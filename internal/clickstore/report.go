package clickstore

import (
	"context"
	"fmt"
	"slices"
)

// A report is one query in the making. It is the sum of a few SELECTs, its parts, which count clicks and conversions
// from rollups and from raw rows. No day's clicks or conversions are in two parts, and a visitor belongs to one UTC
// day, so every measure adds up exactly.
type report struct {
	*statement
	store *Store
	q     Query
	// hidden are the links that no answer counts.
	hidden []int64
	// wanted are the conditions on raw rows, beside the query's workspace and range.
	wanted []string
	days   []dayState
	// shelf holds the rollups that the days name. It is set by useRollups.
	shelf shelf
	// own is what the query asks of the dimension that it is counted by. The rollups need not have applied that.
	own Scope
	// trusted are the days that were read without a check for repeats.
	trusted []dayState
	// join is a JOIN that every part on raw rows or credits needs for its key, or empty.
	join  string
	parts []string
	// decode is the attribute whose codes are the keys of the parts, if they are codes.
	decode Dimension
}

// report starts a report that reads raw rows and credits.
func (s *Store) report(ctx context.Context, q Query) (*report, error) {
	r := &report{statement: s.statement(), store: s, q: q}
	var err error
	if r.hidden, err = s.hiddenLinks(ctx); err != nil {
		return nil, err
	}
	if len(r.hidden) > 0 {
		q.Links = append(slices.Clip(q.Links), LinkSet{IDs: r.hidden, Exclude: true})
	}
	if r.wanted, err = r.wants(q); err != nil {
		return nil, err
	}
	r.days, err = s.daysOf(ctx, q)
	return r, err
}

// scope is the query as a condition on raw rows.
func (r *report) scope() string { return allOf(append([]string{within(r.q)}, r.wanted...)...) }

// scopeAtAnyTime leaves out its range.
func (r *report) scopeAtAnyTime() string {
	return allOf(append([]string{fmt.Sprint("workspace = ", r.q.Workspace)}, r.wanted...)...)
}

// answer works on a report within the time limit. It does so once more if a repeat may have been counted.
func answer[T any](ctx context.Context, s *Store, q Query, work func(context.Context, *report) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	var none T
	r, err := s.report(ctx, q)
	if err != nil {
		return none, err
	}
	result, err := work(ctx, r)
	if err != nil {
		return none, err
	}
	if written, err := r.trustedDayWasWritten(ctx); err != nil || !written {
		return result, err
	}
	return answer(ctx, s.wary(), q, work)
}

// useRollups has the days name the rollups of the query's scope. A report that is counted by a dimension can apply its
// filters on that dimension to a rollup's rows, so it takes the scope without them where that has more days rolled up.
func (r *report) useRollups(ctx context.Context, by Dimension) error {
	scope := ScopeOf(r.q)
	var wider Scope
	wider, r.own = scope.without(by)
	keys := slices.Compact([]int64{scope.Key(), wider.Key()})
	scoped, err := r.store.daysOfScopes(ctx, r.days, keys)
	if err != nil {
		return err
	}
	best := slices.MaxFunc(keys, func(a, b int64) int { return rolledUp(scoped[a]) - rolledUp(scoped[b]) })
	r.days, r.shelf = scoped[best], shelf{r.q.Workspace, best}
	return r.store.avoidRollupsOf(ctx, r.hidden, r.shelf, r.days)
}

func rolledUp(days []dayState) int {
	rolled, _ := split(days, always)
	return len(rolled)
}
