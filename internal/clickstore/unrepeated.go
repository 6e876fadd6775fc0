package clickstore

import (
	"context"
	"slices"
)

// Dialect.Final makes a scan far slower, and changes nothing on a day that holds no click twice. This file finds such
// days, and reads them without it.

// fewestTrusted is the number of days from which skipping the check for repeats saves more than making sure costs.
const fewestTrusted = 3

func (s *Store) skipsRepeatChecks() bool {
	return s.dialect.Final != "" && !s.dialect.Replicated && !s.plain && !s.checksRepeats
}

// wary returns the same store, which checks every day for repeats.
func (s *Store) wary() *Store {
	wary := *s
	wary.checksRepeats = true
	return &wary
}

// rawRows are a query's clicks on some days: a table, and a condition on it.
type rawRows struct{ table, where string }

// rawClicks returns the ways to read the clicks of some days, each once. It is only for the work of answer, which makes
// sure afterwards that no repeat arrived meanwhile.
func (r *report) rawClicks(days []dayState) (ways []rawRows) {
	// On days that lie wholly in the range, the times need not be read. They can take a third of a scan.
	whole := edgesOf(r.q.From, r.q.To).keepWhole
	if trusted, others := partition(days, func(d dayState) bool { return d.unrepeated && whole(d) }); len(trusted) >= fewestTrusted {
		ways, days = append(ways, rawRows{"clicks", allOf(r.scopeAtAnyTime(), onDays(trusted))}), others
		r.trusted = append(r.trusted, trusted...)
	}
	if len(days) > 0 {
		ways = append(ways, rawRows{"clicks" + r.Final, allOf(r.scope(), onDays(days))})
	}
	return ways
}

// trustedDayWasWritten reports whether the scan may have met a repeat. A write raises the stamp before its rows land.
func (r *report) trustedDayWasWritten(ctx context.Context) (bool, error) {
	if len(r.trusted) == 0 {
		return false, nil
	}
	now, err := r.store.daysOf(ctx, r.q)
	return slices.ContainsFunc(r.trusted, func(before dayState) bool {
		d := findDay(now, before.Number)
		return d == nil || d.clickStamp != before.clickStamp
	}), err
}

// findUnrepeated returns those of a workspace's days that have as many clicks as rows, given the count of their rows.
func (s *Store) findUnrepeated(ctx context.Context, days []StaleDay, rows map[int64]int64) ([]StaleDay, error) {
	if !s.skipsRepeatChecks() || len(days) == 0 {
		return nil, nil
	}
	clicks, err := s.countRows(ctx, "clicks"+s.dialect.Final, onStaleDays(days))
	return slices.DeleteFunc(slices.Clone(days), func(day StaleDay) bool { return clicks[DayNumber(day.Start)] != rows[DayNumber(day.Start)] }), err
}

// NoteMerges looks again at the days that had repeats when they were rolled up, since the engine merges those away in time.
func (s *Store) NoteMerges(ctx context.Context) error {
	if !s.skipsRepeatChecks() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	days, err := s.days(ctx, "true", false)
	if err != nil {
		return err
	}
	byWorkspace := map[int64][]dayState{}
	for _, d := range days {
		if d.steady && !d.unrepeated && !d.writing() {
			byWorkspace[d.Workspace] = append(byWorkspace[d.Workspace], d)
		}
	}
	for workspace, days := range byWorkspace {
		if err := s.noteMergesOf(ctx, workspace, days); err != nil {
			return err
		}
	}
	return nil
}

// noteMergesOf takes the number of clicks from the rollups, so that the raw rows need only be counted.
func (s *Store) noteMergesOf(ctx context.Context, workspace int64, days []dayState) error {
	owned := shelf{workspace, everything}.owns()
	rows, err := s.countRows(ctx, "clicks", allOf(owned, onDays(days)))
	if err != nil {
		return err
	}
	b := s.newBuilder(Scope{Workspace: workspace}, nil)
	sql := "SELECT day, CAST(sum(clicks) AS BIGINT) AS counted FROM slots WHERE " + allOf(owned, "traffic = 'all'", inBuilds(days)) + " GROUP BY day"
	err = s.engine.Query(ctx, sql, nil, func(row Row) error {
		var number, clicks int64
		err := row.Scan(&number, &clicks)
		if d := findDay(days, number); d != nil && rows[number] == clicks {
			b.unrepeated = append(b.unrepeated, d.stale())
		}
		return err
	})
	if err != nil {
		return err
	}
	return b.run(ctx)
}
