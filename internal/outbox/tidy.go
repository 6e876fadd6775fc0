package outbox

import (
	"context"
	"errors"
	"time"
)

const (
	// MaxBacklog is how many events may wait for one receiver. Past it, the oldest are dropped and counted.
	MaxBacklog = 1_000_000
	// LogKept is how long a message stays in the log after it was queued.
	LogKept = 7 * 24 * time.Hour
	// KeysKept is how long an Event.Key is remembered. It outlasts a yearly event.
	KeysKept = 400 * 24 * time.Hour
)

// eventsKept bounds a queue's log in each finished state. What failed can still be sent again, so far more of it stays.
var eventsKept = map[State]int64{Delivered: 10_000, Failed: MaxBacklog, Dropped: 10_000}

// Tally counts the events of one queue in one state.
type Tally struct {
	Queue
	State  State
	Events int64
}

// TidyStore is what pruning needs of the link store. Each method works in small steps.
type TidyStore interface {
	// MessageTallies counts the events of a webhook, or with 0 of every queue.
	MessageTallies(ctx context.Context, webhook int64) ([]Tally, error)
	// DropOldest marks pending messages with at least so many events as dropped, and counts them in their webhook.
	DropOldest(ctx context.Context, q Queue, events int64, now time.Time) error
	// DeleteOldest deletes messages in a state with at least so many events.
	DeleteOldest(ctx context.Context, q Queue, state State, events int64) error
	// ExpireMessages deletes the messages that were queued before one time, and the keys from before another.
	ExpireMessages(ctx context.Context, messagesBefore, keysBefore time.Time) error
}

// Tidy holds every backlog and every log to its limit.
func Tidy(ctx context.Context, store TidyStore, now time.Time) error {
	tallies, err := store.MessageTallies(ctx, 0)
	for _, t := range tallies {
		if t.State == Pending && t.Events > MaxBacklog {
			err = errors.Join(err, store.DropOldest(ctx, t.Queue, t.Events-MaxBacklog, now))
		} else if t.State != Pending && t.Events > eventsKept[t.State] {
			err = errors.Join(err, store.DeleteOldest(ctx, t.Queue, t.State, t.Events-eventsKept[t.State]))
		}
	}
	return errors.Join(err, store.ExpireMessages(ctx, now.Add(-LogKept), now.Add(-KeysKept)))
}
