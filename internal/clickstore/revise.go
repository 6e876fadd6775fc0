package clickstore

import (
	"context"
	"slices"
)

// Revise gives stored clicks another Bot, BotReason, Signs and Revision, and changes nothing else. A click that is not
// stored is left out, so the number of clicks never changes. A replay of a click does not bring its old verdict back.
//
// The last call wins, so callers that read a click and then revise it must take turns.
func (s *Store) Revise(ctx context.Context, clicks []Click) error {
	if len(clicks) == 0 {
		return nil
	}
	return s.engine.ReviseClicks(ctx, firstClicks(clicks))
}

// Latest ends a SELECT on the table "clicks", in an engine that keeps repeats, to leave them out. It is cheaper than
// Dialect.Final where few of the scanned rows are kept.
const Latest = "ORDER BY version DESC LIMIT 1 BY workspace, link, time, id"

// Around is a condition on the table "clicks" that the given clicks meet, and that lets an engine skip most others.
func Around(clicks []*Click) string {
	var workspaces, days []int64
	for _, day := range ClickDays(clicks) {
		workspaces, days = append(workspaces, day.Workspace), append(days, day.Number)
	}
	byTime := func(a, b *Click) int { return a.Time.Compare(b.Time) }
	return fill("{workspaces} AND {days} AND time BETWEEN {earliest} AND {latest}", with{
		"workspaces": among("workspace", workspaces), "days": among("day", days),
		"earliest": slices.MinFunc(clicks, byTime).Time.UnixMilli(), "latest": slices.MaxFunc(clicks, byTime).Time.UnixMilli(),
	})
}
