package scheduled

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

const (
	maxSchedules = 100
	maxEmails    = 50
)

// Service lets editors schedule reports, and sends them.
type Service struct {
	Store    Store
	Accounts *account.Service
	Views    *savedview.Service
	Stats    *stats.Service
	// AsOf returns a time before which every click is counted.
	AsOf func(context.Context) (time.Time, error)
	Now  func() time.Time
	// IsChat reports whether a webhook's format is a chat's.
	IsChat func(format string) bool
	// AdminURL starts a letter's links, and Mail says whether there is a mail server.
	AdminURL string
	Mail     bool
	// Extras paces "Send one now" by workspace.
	Extras *throttle.Limiter[int64]
}

// List returns the schedules whose views the actor sees, oldest first.
func (s *Service) List(ctx context.Context, by account.Actor) ([]Schedule, error) {
	if err := by.MayEdit(); err != nil {
		return nil, err
	}
	views, err := s.Views.List(ctx, by)
	if err != nil {
		return nil, err
	}
	all, err := s.Store.Schedules(ctx, by.Workspace)
	return slices.DeleteFunc(all, func(one Schedule) bool {
		return !slices.ContainsFunc(views, func(v savedview.View) bool { return v.ID == one.View })
	}), err
}

func (s *Service) get(ctx context.Context, by account.Actor, id int64) (Schedule, error) {
	if err := by.MayEdit(); err != nil {
		return Schedule{}, err
	}
	one, err := s.Store.Schedule(ctx, by.Workspace, id)
	if err != nil {
		return Schedule{}, err
	}
	if hidden, err := s.Views.Hidden(ctx, by, one.View); err != nil || hidden {
		return Schedule{}, cmp.Or[error](err, fault.Missing("scheduled report"))
	}
	return one, nil
}

// Chats returns the workspace's chats that are on. An editor may know their names, and nothing else of them.
func (s *Service) Chats(ctx context.Context, by account.Actor) ([]outbox.Webhook, error) {
	if err := by.MayEdit(); err != nil {
		return nil, err
	}
	audience, err := s.Store.Audience(ctx, by.Workspace)
	var chats []outbox.Webhook
	for _, w := range audience.Webhooks {
		if s.IsChat(w.Format) {
			chats = append(chats, outbox.Webhook{ID: w.ID, Name: w.Name, Format: w.Format, Choice: outbox.Choice{LimitedFolders: w.LimitedFolders}})
		}
	}
	return chats, err
}

// Create schedules a report under the actor's rights.
func (s *Service) Create(ctx context.Context, by account.Actor, p Plan) (Schedule, error) {
	if err := by.MayEdit(); err != nil {
		return Schedule{}, err
	}
	return s.save(ctx, by, Schedule{Workspace: by.Workspace, CreatedAt: s.Now()}, p)
}

// Replace changes a schedule, which from then on has the actor's rights. Otherwise an editor could add their own address
// to an owner's report, and read what is hidden from them.
func (s *Service) Replace(ctx context.Context, by account.Actor, id int64, p Plan) (Schedule, error) {
	one, err := s.get(ctx, by, id)
	if err != nil {
		return Schedule{}, err
	}
	return s.save(ctx, by, one, p)
}

// Delete ends a schedule.
func (s *Service) Delete(ctx context.Context, by account.Actor, id int64) error {
	if _, err := s.get(ctx, by, id); err != nil {
		return err
	}
	return s.Store.DeleteSchedule(ctx, by.Workspace, id)
}

func (s *Service) save(ctx context.Context, by account.Actor, one Schedule, p Plan) (Schedule, error) {
	view, err := s.Views.Get(ctx, by, p.View)
	if err != nil {
		return Schedule{}, err
	}
	p.Zone = cmp.Or(p.Zone, view.Zone)
	zone, err := p.location()
	switch {
	case err != nil:
		return Schedule{}, err
	case !slices.Contains([]Every{Day, Week, Month}, p.Every):
		return Schedule{}, fault.BadField("every", "every must be day, week or month.")
	case p.Hour < 0 || p.Hour > 23:
		return Schedule{}, fault.BadField("hour", "The hour must be from 0 to 23.")
	}
	if p.Emails, err = s.cleanEmails(p.Emails, one.Emails); err != nil {
		return Schedule{}, err
	}
	if err := s.checkReceivers(ctx, by, p); err != nil {
		return Schedule{}, err
	}
	// Another hour or zone keeps the next period, so that an edit neither skips nor repeats one.
	next := one.NextDay
	if p.Every != one.Every {
		next = p.firstDay(s.Now(), zone)
	}
	one.Plan, one.Scheduler, one.SchedulerName, one.Problem = p, by.ID(), by.Name, ""
	one.moveTo(next, zone)
	switch saved, err := s.Store.SaveSchedule(ctx, &one, maxSchedules); {
	case err != nil:
		return Schedule{}, err
	case !saved && one.ID == 0:
		return Schedule{}, fault.New(fault.Conflict, "limit_reached", "A workspace may have at most %d scheduled reports. Delete one first.", maxSchedules)
	case !saved:
		return Schedule{}, fault.New(fault.Conflict, "schedule_changed", "The report was sent or changed just now. Save it again.")
	}
	return s.Store.Schedule(ctx, by.Workspace, one.ID)
}

func (p Plan) location() (*time.Location, error) { return stats.Request{Zone: p.Zone}.Location() }

// cleanEmails lets the addresses that a schedule had before stay while mail is off.
func (s *Service) cleanEmails(typed, before []string) ([]string, error) {
	if len(typed) > maxEmails {
		return nil, fault.BadField("emails", "A report goes to at most %d addresses.", maxEmails)
	}
	var emails []string
	for _, text := range typed {
		address, err := mail.CleanAddress("emails", text)
		if err != nil {
			return nil, err
		}
		if !s.Mail && !slices.Contains(before, address) {
			return nil, mail.ErrOff
		}
		if !slices.Contains(emails, address) {
			emails = append(emails, address)
		}
	}
	return emails, nil
}

var errNobody = fault.New(fault.Invalid, "no_receiver", "This report would reach nobody. Give it an address or a chat, or add a webhook for the report event.")

func (s *Service) checkReceivers(ctx context.Context, by account.Actor, p Plan) error {
	if p.Chat == 0 {
		audience, err := s.Store.Audience(ctx, by.Workspace)
		if err == nil && len(p.Emails) == 0 && !slices.ContainsFunc(audience.Webhooks, asksForReports) {
			return errNobody
		}
		return err
	}
	chats, err := s.Chats(ctx, by)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(chats, func(w outbox.Webhook) bool { return w.ID == p.Chat })
	if at < 0 {
		return fault.BadField("chat_id", "The workspace has no such chat, or it is turned off.")
	}
	if chats[at].LimitedFolders {
		return nil
	}
	outsider, err := s.Accounts.Confine(ctx, account.Actor{Workspace: by.Workspace})
	if err != nil {
		return err
	}
	hidden, err := s.Views.Hidden(ctx, outsider, p.View)
	if hidden {
		return fault.BadField("chat_id", "The view names something in a limited folder, which this chat is not sent.")
	}
	return err
}

func asksForReports(w outbox.Webhook) bool { return slices.Contains(w.Events, outbox.Report) }
