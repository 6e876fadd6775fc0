package clickstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

type clickKey struct {
	workspace, link, time int64
	id                    uint64
}

func keyOf(c *Click) clickKey { return clickKey{c.Workspace, c.Link, c.Time.UnixMilli(), c.ID} }

// Insert stores clicks durably. Of a click that is inserted more than once, the first version stays.
func (s *Store) Insert(ctx context.Context, clicks []Click) error {
	if len(clicks) == 0 {
		return nil
	}
	return s.engine.InsertClicks(ctx, firstClicks(clicks))
}

// firstClicks is firstOfEach for a batch that seldom repeats a click. Ids are random, so a bit for each shows that most
// clicks have theirs alone, and only the others need a place in a map.
func firstClicks(clicks []Click) []*Click {
	words := uint64(len(clicks))
	taken, shared := make([]uint64, words), make([]uint64, words)
	bitOf := func(c *Click) (word, bit uint64) { return c.ID / 64 % words, 1 << (c.ID % 64) }
	for i := range clicks {
		word, bit := bitOf(&clicks[i])
		shared[word] |= taken[word] & bit
		taken[word] |= bit
	}
	firsts, seen := make([]*Click, 0, len(clicks)), map[clickKey]bool{}
	for i := range clicks {
		c := &clicks[i]
		if word, bit := bitOf(c); shared[word]&bit != 0 {
			if seen[keyOf(c)] {
				continue
			}
			seen[keyOf(c)] = true
		}
		firsts = append(firsts, c)
	}
	return firsts
}

// firstOfEach returns the rows whose key no earlier row has.
func firstOfEach[T any, K comparable](rows []T, key func(*T) K) []*T {
	firsts := make([]*T, 0, len(rows))
	seen := make(map[K]struct{}, len(rows))
	for i := range rows {
		seen[key(&rows[i])] = struct{}{}
		if len(seen) > len(firsts) {
			firsts = append(firsts, &rows[i])
		}
	}
	return firsts
}

// Stored reports for each click whether the store already has it.
func (s *Store) Stored(ctx context.Context, clicks []Click) ([]bool, error) {
	pointers := make([]*Click, len(clicks))
	for i := range clicks {
		pointers[i] = &clicks[i]
	}
	return Stored(ctx, s.engine, pointers)
}

// Stored reports for each click whether an engine has it.
func Stored(ctx context.Context, engine Engine, clicks []*Click) ([]bool, error) {
	stored := make([]bool, len(clicks))
	if len(clicks) == 0 {
		return stored, nil
	}
	ids, links := make([]uint64, len(clicks)), map[int64]bool{}
	earliest := clicks[0].Time.UnixMilli()
	latest := earliest
	for i, c := range clicks {
		ids[i], links[c.Link] = c.ID, true
		earliest, latest = min(earliest, c.Time.UnixMilli()), max(latest, c.Time.UnixMilli())
	}
	var workspaces, days []int64
	for _, day := range ClickDays(clicks) {
		workspaces, days = append(workspaces, day.Workspace), append(days, day.Number)
	}
	b := &statement{engine: engine}
	where := fmt.Sprintf("%s AND %s AND time BETWEEN %d AND %d", among("workspace", workspaces), among("day", days), earliest, latest)
	// The ids alone would find the rows. Naming a few links lets the database skip more, but naming many costs a join.
	if len(links) <= inlineLimit {
		where += " AND " + b.idIn("link", slices.Collect(maps.Keys(links)))
	}
	found := map[clickKey]bool{}
	sql := fmt.Sprintf("SELECT workspace, link, time, id FROM clicks WHERE %s AND id IN (SELECT item FROM %s)", where, b.table(ids, nil))
	err := b.run(ctx, sql, func(row Row) error {
		var key clickKey
		err := row.Scan(&key.workspace, &key.link, &key.time, &key.id)
		found[key] = true
		return err
	})
	for i, c := range clicks {
		stored[i] = found[keyOf(c)]
	}
	return stored, err
}
