// Package scheduled sends a saved view's numbers to mailboxes, chats and webhooks, once for each day, week or month.
package scheduled

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// Every is the length of the period that one report covers. A week starts on Monday.
type Every string

// The periods.
const (
	Day   Every = "day"
	Week  Every = "week"
	Month Every = "month"
)

// Problem says why a report did not reach all of its receivers.
type Problem string

// The problems.
const (
	// SchedulerGone is a member who left or may no longer edit, or a key that is revoked.
	SchedulerGone Problem = "scheduler_gone"
	// ViewRefused is a view that names something which is gone, or hidden from the scheduler.
	ViewRefused Problem = "view_refused"
	NoMail      Problem = "no_mail"
	// ChatRefused is a chat that is off or deleted, or may not see what the view names.
	ChatRefused Problem = "chat_refused"
)

// Plan is what a member chooses.
type Plan struct {
	View  int64
	Every Every
	// Hour is when the report is sent on the day after its period, on the clocks of Zone.
	Hour   int
	Zone   string
	Emails []string
	// Chat is a webhook's id, or 0.
	Chat int64
}

// Schedule is a plan and how far it has got.
type Schedule struct {
	ID, Workspace int64
	Plan
	// Scheduler is the Actor.ID whose rights the report has.
	Scheduler, SchedulerName string
	// NextDay is the date after the next period's last, as midnight in UTC. DueAt is Hour on that day in Zone.
	NextDay, DueAt time.Time
	// RestoredAt is when a backup was last restored. What was due before then may have been sent already.
	RestoredAt time.Time
	SentAt     time.Time
	// Problem is that of the last report that was due.
	Problem   Problem
	CreatedAt time.Time
	// Version rises with each change, so that no process saves over what another did.
	Version int64

	// The store fills these in. Subscriptions has one for each of Emails.
	ViewName      string
	Subscriptions []Subscription
}

// Subscription is one mailbox's say in one schedule. It outlasts an edit once it has ended.
type Subscription struct {
	Token, Address string
	Ended          bool
}

// Store is the link store. It answers what a workspace lacks with a NotFound fault.
type Store interface {
	// SaveSchedule adds a schedule that has no ID, unless the workspace has limit of them. It replaces one that has an
	// ID if its Version is still the stored one. It reports whether it did either.
	SaveSchedule(ctx context.Context, s *Schedule, limit int) (bool, error)
	// AdvanceSchedule saves a schedule's progress and publishes the events, or does neither if its Version is stale.
	AdvanceSchedule(ctx context.Context, s Schedule, events []outbox.Event) (bool, error)
	Schedule(ctx context.Context, workspace, id int64) (Schedule, error)
	Schedules(ctx context.Context, workspace int64) ([]Schedule, error)
	DueSchedules(ctx context.Context, now time.Time) ([]Schedule, error)
	DeleteSchedule(ctx context.Context, workspace, id int64) error
	// Subscription returns the schedule that a token belongs to, with that subscription alone.
	Subscription(ctx context.Context, token string) (Schedule, error)
	EndSubscription(ctx context.Context, token string, ended bool) error

	Workspace(ctx context.Context, id int64) (account.Workspace, error)
	Audience(ctx context.Context, workspace int64) (outbox.Audience, error)
	Publish(ctx context.Context, events ...outbox.Event) error
}
