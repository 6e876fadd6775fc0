// Package alert tells a workspace of unusual traffic, of links that are about to end or have broken, and the admin of
// trouble in the pipeline. Alerts go through the outbox, to webhooks, chats and mailboxes.
package alert

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// Kind says what an alert is about.
type Kind string

// The kinds.
const (
	TrafficHigh Kind = "traffic_high"
	TrafficLow  Kind = "traffic_low"
	Limit       Kind = "limit_near"
	Expiry      Kind = "expiry_near"
	Broken      Kind = "links_broken"
	Dropped     Kind = "clicks_dropped"
	Stuck       Kind = "stage_stuck"
)

// Settings are what a workspace has turned on, and how far its alerts have got.
type Settings struct {
	Workspace                                            int64
	CheckDestinations, Traffic, Limits, Expiry, Pipeline bool
	// Zone names the clock by which one hour is the same as another, and in which times are written.
	Zone string
	// JudgedTo is the end of the last hour whose clicks are all stored and have their verdicts.
	JudgedTo time.Time
	Told     Told
}

// Reader is a member who gets alerts by mail.
type Reader struct {
	ID    int64
	Email string
	Admin bool
}

// Store is the link store.
type Store interface {
	AlertSettings(ctx context.Context, workspace int64) (Settings, error)
	AllAlertSettings(ctx context.Context) ([]Settings, error)
	// ChangeAlertSettings locks the settings, and saves them with the events that change returns. Turning checks off
	// clears what they have found.
	ChangeAlertSettings(ctx context.Context, workspace int64, now time.Time, change func(*Settings) ([]outbox.Event, error)) error
	// SetTrafficJudged raises JudgedTo wherever Traffic is on.
	SetTrafficJudged(ctx context.Context, to time.Time) error
	RestoredAt(ctx context.Context) (time.Time, error)
	AlertReaders(ctx context.Context, workspace int64) ([]Reader, error)
	SetAlertMail(ctx context.Context, workspace, user int64, on bool) error

	// UntoldLinks returns the links that a query names and that no alert has named for the same reason.
	UntoldLinks(ctx context.Context, q LinkQuery) ([]link.Link, error)
	LastLinkAlert(ctx context.Context, workspace int64, kind Kind) (time.Time, error)
	// TellLinks records the links as told and publishes the events. It does neither if one has been told meanwhile.
	TellLinks(ctx context.Context, kind Kind, links []link.Link, now time.Time, events []outbox.Event) error

	Workspace(ctx context.Context, id int64) (account.Workspace, error)
	Audience(ctx context.Context, workspace int64) (outbox.Audience, error)
	LinkIDsInFolders(ctx context.Context, workspace int64, folders []int64) ([]int64, error)
	Publish(ctx context.Context, events ...outbox.Event) error
}

// Service keeps the settings of alerts, and has the jobs that send them.
type Service struct {
	Store Store
	// Health reads only the link store.
	Health    func(context.Context) (freshness.Health, error)
	ActorOf   func(ctx context.Context, workspace int64, id string) (account.Actor, error)
	Directory func(context.Context) (*link.Directory, error)
	// CanMail says whether a mail server is named, and AdminURL is where a letter's button leads.
	CanMail  bool
	AdminURL string
	// Every is the pause between two looks for something to tell.
	Every time.Duration
}

// Status is the settings as one member sees them.
type Status struct {
	Settings
	// MailMe says whether the member has asked for alerts by mail.
	MailMe bool
	// Receivers counts the webhooks, chats and mailboxes that alerts go to.
	Receivers int
}

// Fields are the settings to change. Those that are nil stay as they are.
type Fields struct {
	CheckDestinations, Traffic, Limits, Expiry, Pipeline *bool
	Zone                                                 *string
}

// Get returns the settings of the actor's workspace.
func (s *Service) Get(ctx context.Context, by account.Actor) (status Status, err error) {
	if err := by.Require(account.Members); err != nil {
		return status, err
	}
	if status.Settings, err = s.Store.AlertSettings(ctx, by.Workspace); err != nil {
		return status, err
	}
	readers, err := s.Store.AlertReaders(ctx, by.Workspace)
	if err != nil {
		return status, err
	}
	status.MailMe = slices.ContainsFunc(readers, func(r Reader) bool { return r.ID == by.User })
	a, err := s.audience(ctx, status.Settings)
	status.Receivers = len(a.receivers)
	return status, err
}

// Change is for owners. Only an admin can turn the pipeline's alerts on, since they are about the whole install.
func (s *Service) Change(ctx context.Context, by account.Actor, f Fields) (Status, error) {
	if err := by.Require(account.Owners); err != nil {
		return Status{}, err
	}
	if f.Zone != nil {
		if _, err := time.LoadLocation(*f.Zone); err != nil || *f.Zone == "" || *f.Zone == "Local" {
			return Status{}, fault.BadField("timezone", "%.60q is not a time zone such as Europe/Berlin.", *f.Zone)
		}
	}
	health, err := s.Health(ctx)
	if err != nil {
		return Status{}, err
	}
	err = s.Store.ChangeAlertSettings(ctx, by.Workspace, time.Now(), func(a *Settings) ([]outbox.Event, error) {
		if f.Pipeline != nil && *f.Pipeline && !a.Pipeline {
			if err := by.Require(account.Admins); err != nil {
				return nil, err
			}
			// What was dropped earlier is no news.
			a.Told = Told{Dropped: health.Dropped}
		}
		for field, sent := range map[*bool]*bool{
			&a.CheckDestinations: f.CheckDestinations, &a.Traffic: f.Traffic, &a.Limits: f.Limits, &a.Expiry: f.Expiry, &a.Pipeline: f.Pipeline,
		} {
			if sent != nil {
				*field = *sent
			}
		}
		if f.Zone != nil {
			a.Zone = *f.Zone
		}
		return nil, nil
	})
	if err != nil {
		return Status{}, err
	}
	return s.Get(ctx, by)
}

// SetMail lets a member choose whether they get the workspace's alerts by mail. Nobody can choose that for another.
func (s *Service) SetMail(ctx context.Context, by account.Actor, on bool) (Status, error) {
	for _, access := range []account.Access{account.SignedIn, account.Members} {
		if err := by.Require(access); err != nil {
			return Status{}, err
		}
	}
	if on && !s.CanMail {
		return Status{}, mail.ErrOff
	}
	if err := s.Store.SetAlertMail(ctx, by.Workspace, by.User, on); err != nil {
		return Status{}, err
	}
	return s.Get(ctx, by)
}
