package scheduled

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

var (
	errNotCounted    = fault.New(fault.Conflict, "not_counted_yet", "Some of the period's clicks are still on their way. Try again later.")
	errSchedulerGone = fault.New(fault.Conflict, "scheduler_gone", "Whoever scheduled this report may no longer send it. Save it again to take it over.")
)

// Jobs returns the work of sending the reports that are due.
func (s *Service) Jobs() []jobs.Job {
	return []jobs.Job{{Name: "scheduled_reports", Every: 2 * time.Second, Rest: 3, Run: s.SendDue}}
}

// SendDue sends each schedule's oldest report that is due. After downtime, the following runs send the others.
func (s *Service) SendDue(ctx context.Context, now time.Time) error {
	due, err := s.Store.DueSchedules(ctx, now)
	for _, one := range due {
		if failure := s.sendDue(ctx, one, now); failure != nil && !errors.Is(failure, errNotCounted) {
			err = errors.Join(err, fmt.Errorf("scheduled report %d: %w", one.ID, failure))
		}
	}
	return err
}

func (s *Service) sendDue(ctx context.Context, one Schedule, now time.Time) error {
	zone, err := one.location()
	if err != nil {
		return err
	}
	if one.DueAt.Before(one.RestoredAt) {
		one.moveTo(one.firstDay(one.RestoredAt, zone), zone)
		_, err := s.Store.AdvanceSchedule(ctx, one, nil)
		return err
	}
	events, problem, err := s.events(ctx, one, one.NextDay, zone, now)
	if err != nil {
		if problem = lasting(err); problem == "" {
			// The period stays due.
			return err
		}
	}
	one.Problem = problem
	for i := range events {
		// The schedule's version decides between processes. The key also holds when an edit brings a period back.
		events[i].Key = fmt.Sprint("report/", one.ID, "/", one.Every, "/", one.NextDay.Format(time.DateOnly))
		one.SentAt = now
	}
	one.moveTo(one.Every.add(one.NextDay, 1), zone)
	_, err = s.Store.AdvanceSchedule(ctx, one, events)
	return err
}

// lasting returns the problem behind an error that another try would meet again, and "" for any other.
func lasting(err error) Problem {
	switch kind := fault.KindOf(err); {
	case errors.Is(err, errSchedulerGone):
		return SchedulerGone
	case kind == fault.NotFound, kind == fault.Invalid && !tooSlow(err):
		return ViewRefused
	}
	return ""
}

// Extra is what came of SendNow.
type Extra struct {
	// Mails and Webhooks count the messages that are on their way.
	Mails, Webhooks int
	Problem         Problem
}

// SendNow sends the report of the last whole period, beside those that the schedule sends.
func (s *Service) SendNow(ctx context.Context, by account.Actor, id int64) (sent Extra, err error) {
	one, err := s.get(ctx, by, id)
	if err != nil {
		return sent, err
	}
	zone, err := one.location()
	if err != nil {
		return sent, err
	}
	now := s.Now()
	if wait, _ := s.Extras.Take(by.Workspace, throttle.Rate{Burst: 10, Every: time.Minute}, now); wait > 0 {
		refusal := fault.New(fault.Throttled, "asked_too_often", "This has been asked for too often. Try again in %.0f seconds.", math.Ceil(wait.Seconds()))
		refusal.RetryAfter = wait
		return sent, refusal
	}
	events, problem, err := s.events(ctx, one, one.running(now, zone), zone, now)
	if err != nil {
		return sent, err
	}
	if len(events) == 0 {
		return sent, errNobody
	}
	for _, e := range events {
		if e.Webhook == 0 {
			sent.Mails++
		}
	}
	sent.Webhooks, sent.Problem = len(events)-sent.Mails, problem
	return sent, s.Store.Publish(ctx, events...)
}

// events returns the messages of the period that ends before a day, and why any are missing.
func (s *Service) events(ctx context.Context, one Schedule, day time.Time, zone *time.Location, now time.Time) ([]outbox.Event, Problem, error) {
	if asOf, err := s.AsOf(ctx); err != nil {
		return nil, "", err
	} else if asOf.Before(clockTime(day, 0, zone)) {
		return nil, "", errNotCounted
	}
	scheduler, err := s.Accounts.ActorOf(ctx, one.Workspace, one.Scheduler)
	if fault.KindOf(err) == fault.NotFound || err == nil && scheduler.MayEdit() != nil {
		return nil, "", errSchedulerGone
	} else if err != nil {
		return nil, "", err
	}
	w, err := s.Store.Workspace(ctx, one.Workspace)
	if err != nil {
		return nil, "", err
	}
	full, err := s.digest(ctx, scheduler, one, day)
	if err != nil {
		return nil, "", err
	}
	events, problem, err := s.webhookEvents(ctx, scheduler, one, day, full, now)
	if err != nil {
		return nil, "", err
	}
	for _, to := range one.Subscriptions {
		if to.Ended {
			continue
		}
		if !s.Mail {
			return events, NoMail, nil
		}
		letter := full.letter(w.Language)
		letter.Footer, letter.Unsubscribe = footer(w, scheduler.Name), s.AdminURL+UnsubscribePath+to.Token
		events = append(events, letter.Event(to.Address, w.ID, outbox.Report, now))
	}
	return events, problem, nil
}

// webhookEvents returns an event for the schedule's chat, and for each webhook that asks for reports. One that is not sent
// limited folders gets numbers that are counted without them.
func (s *Service) webhookEvents(ctx context.Context, scheduler account.Actor, one Schedule, day time.Time, full *Digest, now time.Time) (events []outbox.Event, problem Problem, err error) {
	audience, err := s.Store.Audience(ctx, one.Workspace)
	if err != nil {
		return nil, "", err
	}
	hooks := slices.DeleteFunc(audience.Webhooks, func(w outbox.Webhook) bool { return w.ID != one.Chat && !asksForReports(w) })
	open := full
	if slices.ContainsFunc(audience.Limited, scheduler.Sees) && slices.ContainsFunc(hooks, func(w outbox.Webhook) bool { return !w.LimitedFolders }) {
		scheduler.Hidden = audience.Limited
		// A view that names what is hidden is not found, and has no such numbers.
		if open, err = s.digest(ctx, scheduler, one, day); err != nil && fault.KindOf(err) != fault.NotFound {
			return nil, "", err
		}
	}
	for _, w := range hooks {
		d := open
		if w.LimitedFolders {
			d = full
		}
		if d != nil {
			text := outbox.Text{English: d.letter(account.English).Text(), Chinese: d.letter(account.Chinese).Text()}
			events = append(events, outbox.Event{Workspace: one.Workspace, Type: outbox.Report, Time: now, Webhook: w.ID, Data: d, Subject: outbox.Subject{Text: text}})
		}
	}
	if one.Chat != 0 && !slices.ContainsFunc(events, func(e outbox.Event) bool { return e.Webhook == one.Chat }) {
		problem = ChatRefused
	}
	return events, problem, nil
}
