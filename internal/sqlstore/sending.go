package sqlstore

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// dueFirst puts a message that someone is waiting for ahead of any backlog.
	dueFirst = 1
	// hastenedFailures keeps a message that its receiver always refuses from being tried after every other's success.
	hastenedFailures = 15
)

// DueReceivers implements outbox.Store.
func (s *Store) DueReceivers(ctx context.Context, direct []string, now time.Time) ([]outbox.Receiver, error) {
	due, err := allRows(s.read(ctx).Raw(`
		SELECT id, format FROM webhooks w
		WHERE turned_off = '' AND rest_until <= @now AND (
			SELECT due_at FROM messages m WHERE m.webhook_id = w.id AND m.format = w.format AND m.state = 'pending' ORDER BY due_at LIMIT 1
		) <= @now`, map[string]any{"now": millis(now)}), func(r webhookRow) outbox.Receiver { return outbox.Receiver{Webhook: r.webhook()} })
	if err != nil {
		return nil, err
	}
	for _, format := range direct {
		if found, err := anyRow(inQueue(s.read(ctx), outbox.Queue{Format: format}, outbox.Pending).Where("due_at <= ?", millis(now))); err != nil {
			return nil, err
		} else if found {
			due = append(due, outbox.Receiver{Webhook: outbox.Webhook{Format: format}})
		}
	}
	return due, nil
}

// TakeTurn implements outbox.Store. A chat's limit is that of its URL, which several webhooks may share.
func (s *Store) TakeTurn(ctx context.Context, webhook int64, now time.Time, gap time.Duration) (outbox.Receiver, bool, error) {
	var rows []struct {
		Webhook  webhookRow `gorm:"embedded"`
		Language string
	}
	err := s.read(ctx).Raw(`SELECT h.*, w.language FROM webhooks h JOIN workspaces w ON w.id = h.workspace_id
		WHERE h.id = ? AND h.turned_off = '' AND h.rest_until <= ?`, webhook, millis(now)).Find(&rows).Error
	if err != nil || len(rows) == 0 {
		return outbox.Receiver{}, false, err
	}
	to := outbox.Receiver{Webhook: rows[0].Webhook.webhook(), Language: rows[0].Language}
	if gap == 0 {
		return to, true, nil
	}
	taken := s.write(ctx).Exec("UPDATE webhooks SET rest_until = ? WHERE url = ? AND rest_until <= ?", millis(now.Add(gap)), to.URL, millis(now))
	return to, taken.RowsAffected > 0, taken.Error
}

// ClaimMessages implements outbox.Store.
func (s *Store) ClaimMessages(ctx context.Context, q outbox.Queue, p outbox.Portion, now, until time.Time) (int64, []outbox.Message, error) {
	var due []messageRow
	err := inQueue(s.read(ctx), q, outbox.Pending).Where("due_at <= ?", millis(now)).Select("id, due_at, events").Order("due_at").Limit(p.Messages).Find(&due).Error
	if err != nil || len(due) == 0 {
		return 0, nil, err
	}
	dueAt := map[int64]int64{}
	var ids []int64
	for _, row := range due {
		if p.Events -= row.Events; p.Events < 0 && len(ids) > 0 {
			break
		}
		ids, dueAt[row.ID] = append(ids, row.ID), row.DueAt
	}
	// Each row is tested again as it is written, so of two senders only one gets it.
	claim := 1 + rand.Int64N(math.MaxInt64)
	err = s.write(ctx).Exec("UPDATE messages SET claim = ?, due_at = ? WHERE id IN ? AND state = 'pending' AND due_at <= ?", claim, millis(until), ids, millis(now)).Error
	if err != nil {
		return 0, nil, err
	}
	messages, err := findMessages(s.read(ctx).Where("id IN ? AND claim = ?", ids, claim).Order("id"))
	for i := range messages {
		// One that is given back untried keeps its place in the queue.
		messages[i].DueAt = instant(dueAt[messages[i].Number])
	}
	return claim, messages, err
}

// FinishRound implements outbox.Store.
func (s *Store) FinishRound(ctx context.Context, claim int64, r outbox.Round) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		for _, m := range r.Messages {
			var tries string
			if err := encodeList(&tries, m.Tries); err != nil {
				return err
			}
			if m.State != outbox.Pending {
				m.DueAt = r.At
			}
			err := tx.Exec("UPDATE messages SET claim = 0, state = ?, due_at = ?, failures = ?, tries = ? WHERE id = ? AND claim = ?",
				m.State, millis(m.DueAt), m.Failures, tries, m.Number, claim).Error
			if err != nil {
				return err
			}
		}
		if r.ID != 0 {
			return noteHealth(tx, r)
		}
		// A message to an address is never sent again, and may hold a secret, such as an invitation's link.
		numbers := convert(r.Messages, func(m outbox.Message) int64 { return m.Number })
		return tx.Exec("UPDATE messages SET subject = '', data = NULL WHERE id IN ? AND state <> 'pending'", numbers).Error
	})
}

// noteHealth leaves a webhook alone that was given another URL during the round.
func noteHealth(tx *gorm.DB, r outbox.Round) error {
	if r.Rest > 0 {
		until := millis(r.At.Add(r.Rest))
		if err := tx.Exec("UPDATE webhooks SET rest_until = ? WHERE url = ? AND rest_until < ?", until, r.URL, until).Error; err != nil {
			return err
		}
	}
	changes := map[string]any{}
	if r.Succeeded {
		changes["delivered_at"], changes["failing_since"] = millis(r.At), 0
	} else if r.Failed {
		changes["failing_since"] = gorm.Expr("CASE WHEN failing_since = 0 THEN ? ELSE failing_since END", millis(r.At))
	}
	if r.Gone {
		changes["turned_off"], changes["clicks_from"] = outbox.Gone, 0
	}
	if len(changes) == 0 {
		return nil
	}
	return tx.Model(&webhookRow{}).Where("id = ? AND url = ?", r.ID, r.URL).Updates(changes).Error
}

// FreeClaims implements outbox.Store.
func (s *Store) FreeClaims(ctx context.Context, now time.Time) error {
	return s.changeMessages(ctx, "claim = 0, due_at = ?", []any{millis(now)}, "claim <> 0")
}

// HastenMessages implements outbox.Store.
func (s *Store) HastenMessages(ctx context.Context, q outbox.Queue, now time.Time) error {
	return s.changeMessages(ctx, "due_at = ?", []any{millis(now)},
		"webhook_id = ? AND format = ? AND state = 'pending' AND due_at > ? AND claim = 0 AND failures < ?",
		q.Webhook, q.Format, millis(now), hastenedFailures)
}
