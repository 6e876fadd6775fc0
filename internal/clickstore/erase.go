package clickstore

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// eraseAtOnce bounds the ids in one deletion, which cannot refer to a temporary table.
const eraseAtOnce = 20_000

// EraseLinks removes the clicks and conversions of links. The rollups of their days go out of date at once.
func (s *Store) EraseLinks(ctx context.Context, links []int64) error {
	for some := range slices.Chunk(links, eraseAtOnce) {
		if err := s.erase(ctx, among("link", some)); err != nil {
			return err
		}
	}
	return nil
}

// EraseBefore removes the clicks and conversions of the UTC days that end by horizon.
func (s *Store) EraseBefore(ctx context.Context, horizon time.Time) error {
	return s.erase(ctx, fmt.Sprintf("day < %d", DayNumber(horizon)))
}

// EraseConversion removes a conversion, if it is stored. The rollup of its day goes out of date at once.
func (s *Store) EraseConversion(ctx context.Context, c Conversion) error {
	where := fmt.Sprintf("workspace = %d AND id = %d AND link = %d AND click = %d", c.Workspace, c.ID, c.Link, c.ClickID)
	var stored []*Conversion
	err := s.statement().eachConversion(ctx, where, func(c *Conversion) error {
		stored = append(stored, c)
		return nil
	})
	if err != nil || len(stored) == 0 {
		return err
	}
	return s.engine.Delete(ctx, []string{"conversions"}, where, ConversionDays(stored))
}

func (s *Store) erase(ctx context.Context, where string) error {
	var days []Day
	var numbers []int64
	sql := fill(`
		SELECT DISTINCT workspace, day
		FROM (
			SELECT workspace, day FROM clicks WHERE {where}
			UNION ALL
			SELECT workspace, day FROM conversions WHERE {where}
		) AS to_erase`, with{"where": where})
	err := s.engine.Query(ctx, sql, nil, func(row Row) error {
		var day Day
		err := row.Scan(&day.Workspace, &day.Number)
		days, numbers = append(days, day), append(numbers, day.Number)
		return err
	})
	if err != nil || len(days) == 0 {
		return err
	}
	// A row that arrives meanwhile on another day is left for the next erasure, which will stamp that day.
	return s.engine.Delete(ctx, []string{"clicks", "conversions", "credits"}, where+" AND "+among("day", numbers), days)
}
