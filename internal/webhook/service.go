// Package webhook lets a workspace's owners set up webhooks and read their logs. It also holds the signed JSON format,
// and the feed that turns stored clicks into messages.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// maxWebhooks bounds the messages that one event makes.
const maxWebhooks = 20

// Store is the link store.
type Store interface {
	AddWebhook(ctx context.Context, w *outbox.Webhook, limit int) (added bool, err error)
	Webhooks(ctx context.Context, workspace int64) ([]outbox.Webhook, error)
	Webhook(ctx context.Context, workspace, id int64) (outbox.Webhook, error)
	ChangeWebhook(ctx context.Context, workspace, id int64, change func(*outbox.Webhook) error) (outbox.Webhook, error)
	DeleteWebhook(ctx context.Context, workspace, id int64) error
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)

	MessageTallies(ctx context.Context, webhook int64) ([]outbox.Tally, error)
	Messages(ctx context.Context, webhook int64, state outbox.State, before int64, limit int) ([]outbox.Message, error)
	Message(ctx context.Context, webhook, number int64) (outbox.Message, error)
	AddMessage(ctx context.Context, m outbox.Message, now time.Time) (number int64, err error)
	RequeueMessage(ctx context.Context, webhook, number int64, now time.Time) error
	RequeueFailed(ctx context.Context, q outbox.Queue, now time.Time) error
	HastenMessages(ctx context.Context, q outbox.Queue, now time.Time) error
}

// Service applies the rules of webhooks. Every method is for owners, who alone see all of a workspace's folders.
type Service struct {
	Store    Store
	Client   *fetch.Client
	Payloads Payloads
	Now      func() time.Time
}

// Status is a webhook with the number of its events that wait, and of those that have failed and are still in its log.
type Status struct {
	outbox.Webhook
	Waiting, Failed int64
}

// Create adds a webhook. One in the JSON format gets a new secret.
func (s *Service) Create(ctx context.Context, by account.Actor, format string, f Fields) (outbox.Webhook, error) {
	w := outbox.Webhook{Workspace: by.Workspace, Format: format, CreatedAt: s.Now().UTC().Truncate(time.Millisecond)}
	if err := by.Require(account.Owners); err != nil {
		return w, err
	}
	if format == JSON {
		w.Secret = newSecret()
	}
	if err := s.check(ctx, w, &f); err != nil {
		return w, err
	}
	if err := f.apply(&w, w.CreatedAt); err != nil {
		return w, err
	}
	added, err := s.Store.AddWebhook(ctx, &w, maxWebhooks)
	if err == nil && !added {
		err = fault.New(fault.Conflict, "too_many_webhooks", "A workspace can have %d webhooks. Delete one first.", maxWebhooks)
	}
	return w, err
}

// Update changes the fields that are set. Messages that wait go to the new URL, and do so at once.
func (s *Service) Update(ctx context.Context, by account.Actor, id int64, f Fields) (Status, error) {
	before, err := s.own(ctx, by, id)
	if err != nil {
		return Status{}, err
	}
	if err := s.check(ctx, before, &f); err != nil {
		return Status{}, err
	}
	w, err := s.Store.ChangeWebhook(ctx, by.Workspace, id, func(w *outbox.Webhook) error { return f.apply(w, s.Now()) })
	if err == nil && (w.URL != before.URL || w.Secret != before.Secret || w.Off != before.Off) {
		err = s.Store.HastenMessages(ctx, w.Queue(), s.Now())
	}
	if err != nil {
		return Status{}, err
	}
	return s.status(ctx, w)
}

// RenewSecret replaces the secret of a webhook in the JSON format, and returns the new one.
func (s *Service) RenewSecret(ctx context.Context, by account.Actor, id int64) (string, error) {
	if err := by.Require(account.Owners); err != nil {
		return "", err
	}
	w, err := s.Store.ChangeWebhook(ctx, by.Workspace, id, func(w *outbox.Webhook) error {
		if w.Format != JSON {
			return fault.BadField("format", "A chat's secret comes from the chat. Set it with PATCH.")
		}
		w.Secret = newSecret()
		return nil
	})
	return w.Secret, err
}

func newSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// List returns the workspace's webhooks, oldest first.
func (s *Service) List(ctx context.Context, by account.Actor) ([]Status, error) {
	if err := by.Require(account.Owners); err != nil {
		return nil, err
	}
	webhooks, err := s.Store.Webhooks(ctx, by.Workspace)
	all := make([]Status, len(webhooks))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = s.status(ctx, webhooks[i])
	}
	return all, err
}

// Get returns one webhook.
func (s *Service) Get(ctx context.Context, by account.Actor, id int64) (Status, error) {
	w, err := s.own(ctx, by, id)
	if err != nil {
		return Status{}, err
	}
	return s.status(ctx, w)
}

// Delete removes a webhook with its log and all that waits for it.
func (s *Service) Delete(ctx context.Context, by account.Actor, id int64) error {
	if err := by.Require(account.Owners); err != nil {
		return err
	}
	return s.Store.DeleteWebhook(ctx, by.Workspace, id)
}

func (s *Service) own(ctx context.Context, by account.Actor, id int64) (outbox.Webhook, error) {
	if err := by.Require(account.Owners); err != nil {
		return outbox.Webhook{}, err
	}
	return s.Store.Webhook(ctx, by.Workspace, id)
}

func (s *Service) status(ctx context.Context, w outbox.Webhook) (Status, error) {
	tallies, err := s.Store.MessageTallies(ctx, w.ID)
	events := map[outbox.State]int64{}
	for _, t := range tallies {
		events[t.State] = t.Events
	}
	return Status{Webhook: w, Waiting: events[outbox.Pending], Failed: events[outbox.Failed]}, err
}
