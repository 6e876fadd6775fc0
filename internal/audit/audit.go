// Package audit describes the entries of the audit logs, and how long they are kept. Package account writes and reads them.
package audit

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
)

// Instance stands for the instance's own log, where a workspace's id is asked for.
const Instance int64 = 0

// Failed sign-ins are kept for less time than other entries, since any stranger can cause them.
const (
	RetentionDays       = 365
	FailedRetentionDays = 30
)

// SignInFailed is the action of a sign-in that was refused.
const SignInFailed = "sign_in.failed"

// Event is something that happened.
type Event struct {
	// Action is a kind of thing and what became of it, such as key.created.
	Action string
	// Target names the thing as it was called then.
	Target, TargetID string
	Changes          []Change
}

// Change is one field of an event's target.
type Change struct {
	Field  string `json:"field" doc:"As the API names it."`
	From   string `json:"from" doc:"Empty for none. Lists and objects are JSON."`
	To     string `json:"to"`
	Hidden bool   `json:"hidden,omitempty" doc:"The field is a secret, so its values are left out."`
}

// Entry is an event in one log, with who caused it and from where.
type Entry struct {
	ID  int64
	Log int64
	At  time.Time
	// ActorID is a user's id, or "key-" and a key's. Actor is their address or name, which outlasts them.
	ActorID, Actor string
	IP, Agent      string
	Event
}

// Filter narrows a log. Its zero value leaves out nothing.
type Filter struct {
	// Action is a whole action, or the part before its dot.
	Action string
	// Search is a part of the actor, the target or the IP address, in any letter case.
	Search string
	// From is included and To is not.
	From, To time.Time
	// Before is the id of the last entry of the page before.
	Before int64
}

// Store keeps the logs.
type Store interface {
	AddAuditEntries(ctx context.Context, entries []Entry) error
	// AuditEntries returns a log's entries, newest first.
	AuditEntries(ctx context.Context, log int64, f Filter, limit int) ([]Entry, error)
	// PruneAudit deletes the entries from before a time: those of one action, or all of them given "".
	PruneAudit(ctx context.Context, action string, before time.Time) error
}

// Job deletes the entries that are past their retention.
func Job(store Store) jobs.Job {
	return jobs.Job{Name: "audit_log", Every: time.Hour, Run: func(ctx context.Context, now time.Time) error {
		if err := store.PruneAudit(ctx, "", now.AddDate(0, 0, -RetentionDays)); err != nil {
			return err
		}
		return store.PruneAudit(ctx, SignInFailed, now.AddDate(0, 0, -FailedRetentionDays))
	}}
}
