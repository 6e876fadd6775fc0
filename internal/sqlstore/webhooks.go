package sqlstore

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

type webhookRow struct {
	ID, WorkspaceID           int64
	Name, Format, URL, Secret string
	Choice                    outbox.Choice `gorm:"serializer:json"`
	TurnedOff                 outbox.Off
	CreatedAt                 int64 `gorm:"autoCreateTime:false"`
	ClicksFrom, RestUntil     int64
	DeliveredAt, FailingSince int64
	Dropped, DroppedAt        int64
}

func (webhookRow) TableName() string { return "webhooks" }

func newWebhookRow(w *outbox.Webhook) webhookRow {
	return webhookRow{
		ID: w.ID, WorkspaceID: w.Workspace, Name: w.Name, Format: w.Format, URL: w.URL, Secret: w.Secret, Choice: w.Choice, TurnedOff: w.Off,
		CreatedAt: millis(w.CreatedAt), ClicksFrom: millis(w.ClicksFrom), DeliveredAt: millis(w.DeliveredAt), FailingSince: millis(w.FailingSince),
		Dropped: w.Dropped, DroppedAt: millis(w.DroppedAt),
	}
}

func (r webhookRow) webhook() outbox.Webhook {
	return outbox.Webhook{
		ID: r.ID, Workspace: r.WorkspaceID, Name: r.Name, Format: r.Format, URL: r.URL, Secret: r.Secret, Choice: r.Choice, Off: r.TurnedOff,
		CreatedAt: instant(r.CreatedAt), ClicksFrom: instant(r.ClicksFrom), DeliveredAt: instant(r.DeliveredAt), FailingSince: instant(r.FailingSince),
		Dropped: r.Dropped, DroppedAt: instant(r.DroppedAt),
	}
}

// AddWebhook stores a webhook and sets its id, unless its workspace has as many as the limit.
func (s *Store) AddWebhook(ctx context.Context, w *outbox.Webhook, limit int) (added bool, err error) {
	row := newWebhookRow(w)
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&webhookRow{}).Where("workspace_id = ?", w.Workspace).Count(&count).Error; err != nil || count >= int64(limit) {
			return err
		}
		added = true
		if err := tx.Create(&row).Error; err != nil {
			return err
		}
		return keepFeed(tx, w.Workspace)
	})
	w.ID = row.ID
	return added, err
}

// Webhooks returns a workspace's webhooks, oldest first.
func (s *Store) Webhooks(ctx context.Context, workspace int64) ([]outbox.Webhook, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace).Order("id"), webhookRow.webhook)
}

// Webhook returns one of a workspace's webhooks.
func (s *Store) Webhook(ctx context.Context, workspace, id int64) (outbox.Webhook, error) {
	return oneRow(s.read(ctx).Where("workspace_id = ? AND id = ?", workspace, id), "webhook", webhookRow.webhook)
}

// ChangeWebhook locks a webhook, passes it to change, and saves it.
func (s *Store) ChangeWebhook(ctx context.Context, workspace, id int64, change func(*outbox.Webhook) error) (w outbox.Webhook, err error) {
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		locked := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Where("workspace_id = ? AND id = ?", workspace, id)
		if w, err = oneRow(locked, "webhook", webhookRow.webhook); err != nil {
			return err
		}
		kept, url := []string{"id", "rest_until"}, w.URL
		if err := change(&w); err != nil {
			return err
		}
		if w.URL != url {
			// The rest was the old receiver's.
			kept = kept[:1]
		}
		if err := tx.Select("*").Omit(kept...).Updates(new(newWebhookRow(&w))).Error; err != nil {
			return err
		}
		return keepFeed(tx, workspace)
	})
	return w, err
}

// DeleteWebhook deletes a webhook and then its messages. Any that a crash leaves behind expire.
func (s *Store) DeleteWebhook(ctx context.Context, workspace, id int64) error {
	err := s.changeAccounts(ctx, func(tx *gorm.DB) error {
		deleted := matched(tx.Exec("DELETE FROM webhooks WHERE workspace_id = ? AND id = ?", workspace, id), "webhook")
		return errors.Join(deleted, keepFeed(tx, workspace))
	})
	if err != nil {
		return err
	}
	return s.deleteInSteps(ctx, "messages", "webhook_id = ?", id)
}
