package account

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// recordPatience is how long a request waits for its entry to be stored.
const recordPatience = 10 * time.Second

// recordedFailures bounds the failed sign-ins that a process records for one account, so that a flood can neither fill
// the disk nor hide the guesses at another account. All unknown addresses count as one account.
var recordedFailures = throttle.Rate{Burst: 20, Every: 5 * time.Minute}

// AuditLog returns entries of the actor's workspace, newest first.
func (s *Service) AuditLog(ctx context.Context, by Actor, f audit.Filter, limit int) ([]audit.Entry, error) {
	if err := by.Require(Owners); err != nil {
		return nil, err
	}
	return s.store.AuditEntries(ctx, by.Workspace, f, limit)
}

// InstanceAuditLog returns entries of the instance's own log, newest first.
func (s *Service) InstanceAuditLog(ctx context.Context, by Actor, f audit.Filter, limit int) ([]audit.Entry, error) {
	if err := by.Require(Admins); err != nil {
		return nil, err
	}
	return s.store.AuditEntries(ctx, audit.Instance, f, limit)
}

// LogsOf returns the logs that tell of a user's account: the instance's, and those of the user's workspaces.
func (s *Service) LogsOf(ctx context.Context, user int64) []int64 {
	memberships, err := s.store.Memberships(context.WithoutCancel(ctx), user)
	if err != nil {
		s.log.Error("cannot tell whose audit logs an event belongs in", "user_id", user, "error", err)
	}
	logs := []int64{audit.Instance}
	for _, m := range memberships {
		logs = append(logs, m.ID)
	}
	return logs
}

// Record adds an event to logs. What has happened cannot be refused any more, so an entry that the store does not take,
// as on a full disk, goes to the server's log.
func (s *Service) Record(ctx context.Context, by Actor, event audit.Event, logs ...int64) {
	// A caller must not escape the log by hanging up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordPatience)
	defer cancel()
	device := deviceOf(ctx)
	entry := audit.Entry{At: s.now(), ActorID: by.ID(), Actor: by.Name, Agent: clip(device.Agent, maxAgentLength), Event: event}
	if device.IP.IsValid() {
		entry.IP = device.IP.String()
	}
	// Users choose their names, and two may choose the same. If the address cannot be read, the name and the id remain.
	if user, err := s.store.User(ctx, by.User); err == nil {
		entry.Actor = user.Email
	}
	var entries []audit.Entry
	for _, entry.Log = range slices.Compact(slices.Sorted(slices.Values(logs))) {
		entries = append(entries, entry)
	}
	if err := s.store.AddAuditEntries(ctx, entries); err != nil {
		s.log.Error("the audit log could not take an entry", "action", event.Action, "actor", entry.Actor, "target", event.Target,
			"changes", event.Changes, "ip", entry.IP, "workspaces", logs, "error", err)
	}
}

// recordAccount records what happened to a user's account.
func (s *Service) recordAccount(ctx context.Context, by Actor, action string, user User, changes ...audit.Change) {
	s.Record(ctx, by, user.event(action, changes...), s.LogsOf(ctx, user.ID)...)
}

func (u User) event(action string, changes ...audit.Change) audit.Event {
	return audit.Event{Action: action, Target: u.Email, TargetID: u.actor().ID(), Changes: changes}
}

func (u User) actor() Actor { return Session{User: u}.Actor() }

func (w Workspace) event(action string) audit.Event {
	return audit.Event{Action: action, Target: w.Name, TargetID: strconv.FormatInt(w.ID, 10)}
}

// recordFailure records a sign-in that was refused, and returns the refusal. The user has no id if they are unknown, and
// what was typed is then left out, since people type passwords into the wrong box.
func (s *Service) recordFailure(ctx context.Context, user User, method Method, refusal error) error {
	cause, refused := errors.AsType[*fault.Error](refusal)
	if !refused || errors.Is(refusal, errCodeRequired) || slices.Contains([]fault.Kind{fault.Internal, fault.Unavailable, fault.Throttled}, cause.Kind) {
		return refusal
	}
	if user.ID == 0 {
		user = User{}
	}
	if wait, _ := s.failures.Take(user.ID, recordedFailures, s.now()); wait == 0 {
		s.recordAccount(ctx, Actor{}, audit.SignInFailed, user, audit.Change{Field: "method", To: string(method)}, audit.Change{Field: "reason", To: cause.Code})
	}
	return refusal
}

// recordJoining tells a workspace that a user has come in.
func (s *Service) recordJoining(ctx context.Context, user int64, workspace int64, role Role) {
	s.recordMember(ctx, user, workspace, "member.joined", audit.Change{Field: "role", To: role.String()})
}

func (s *Service) recordMember(ctx context.Context, id int64, workspace int64, action string, changes ...audit.Change) {
	user, _ := s.store.User(context.WithoutCancel(ctx), id) // The id alone still says who it was.
	user.ID = cmp.Or(user.ID, id)
	s.Record(ctx, user.actor(), user.event(action, changes...), workspace)
}
