package sqlstore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

type eventKeyRow struct {
	WorkspaceID int64
	Hash        string
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
}

func (eventKeyRow) TableName() string { return "event_keys" }

// Publish puts all of the events in the outbox, or none.
func (s *Store) Publish(ctx context.Context, events ...outbox.Event) error {
	return s.transact(ctx, func(tx *gorm.DB) error { return publish(tx, events...) })
}

// publish puts events in the outbox, in the transaction of the change that causes them.
func publish(tx *gorm.DB, events ...outbox.Event) error {
	audiences := map[int64]outbox.Audience{}
	var messages []outbox.Message
	for i := range events {
		e := &events[i]
		if first, err := firstUnderKey(tx, e); err != nil {
			return err
		} else if !first {
			continue
		}
		if e.To.Format != "" {
			m, err := e.Message(outbox.Queue{Format: e.To.Format})
			if err != nil {
				return err
			}
			messages = append(messages, m)
			continue
		}
		audience, known := audiences[e.Workspace]
		if !known {
			var err error
			if audience, err = audienceOf(tx, e.Workspace); err != nil {
				return err
			}
			audiences[e.Workspace] = audience
		}
		some, err := audience.Messages(e)
		if err != nil {
			return err
		}
		messages = append(messages, some...)
	}
	return insertMessages(tx, messages, time.Now())
}

// firstUnderKey records an event's key, and reports whether it is new. The table's key decides between writers that race.
func firstUnderKey(tx *gorm.DB, e *outbox.Event) (bool, error) {
	if e.Key == "" {
		return true, nil
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q", e.Webhook, e.To.Format, e.To.Address, e.Key))
	err := tx.Create(&eventKeyRow{WorkspaceID: e.Workspace, Hash: fmt.Sprintf("%x", hash), CreatedAt: millis(time.Now())}).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return false, nil
	}
	return err == nil, err
}

// Audience returns those who may be sent a workspace's events.
func (s *Store) Audience(ctx context.Context, workspace int64) (outbox.Audience, error) {
	return audienceOf(s.read(ctx), workspace)
}

func audienceOf(tx *gorm.DB, workspace int64) (a outbox.Audience, err error) {
	a.Webhooks, err = allRows(tx.Where("workspace_id = ? AND turned_off = ''", workspace).Order("id"), webhookRow.webhook)
	if err == nil && len(a.Webhooks) > 0 {
		err = tx.Raw("SELECT id FROM folders WHERE workspace_id = ? AND limited = 1", workspace).Scan(&a.Limited).Error
	}
	return a, err
}
