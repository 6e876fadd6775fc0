package sqlstore

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// messagesAtOnce bounds one step of a change to many messages, so that other writers never wait long.
const messagesAtOnce = 200

// Messages returns a webhook's newest messages before a number, without their content. The state and the number may be zero.
func (s *Store) Messages(ctx context.Context, webhook int64, state outbox.State, before int64, limit int) ([]outbox.Message, error) {
	query := s.read(ctx).Omit("subject", "data").Where("webhook_id = ?", webhook).Order("id DESC").Limit(limit)
	if state != "" {
		query = query.Where("state = ?", state)
	}
	if before != 0 {
		query = query.Where("id < ?", before)
	}
	return findMessages(query)
}

// Message returns one of a webhook's messages.
func (s *Store) Message(ctx context.Context, webhook, number int64) (outbox.Message, error) {
	found, err := findMessages(s.read(ctx).Where("id = ? AND webhook_id = ?", number, webhook))
	if err != nil {
		return outbox.Message{}, err
	}
	if len(found) == 0 {
		return outbox.Message{}, fault.Missing("delivery")
	}
	return found[0], nil
}

// AddMessage queues one message, and returns its number.
func (s *Store) AddMessage(ctx context.Context, m outbox.Message, now time.Time) (number int64, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		if err := insertMessages(tx, []outbox.Message{m}, now); err != nil {
			return err
		}
		return tx.Raw("SELECT id FROM messages WHERE queued_at = ? AND public_id = ?", millis(now), m.ID).Scan(&number).Error
	})
	return number, err
}

const requeued = "state = 'pending', failures = 0, queued_at = ?, due_at = ?"

// RequeueMessage starts a message's tries anew, unless it is being sent at this moment.
func (s *Store) RequeueMessage(ctx context.Context, webhook, number int64, now time.Time) error {
	return s.write(ctx).Exec("UPDATE messages SET "+requeued+" WHERE id = ? AND webhook_id = ? AND claim = 0", millis(now), dueFirst, number, webhook).Error
}

// RequeueFailed starts anew the tries of all the messages of a webhook that have failed by now.
func (s *Store) RequeueFailed(ctx context.Context, q outbox.Queue, now time.Time) error {
	return s.changeMessages(ctx, requeued, []any{millis(now), millis(now)},
		"webhook_id = ? AND format = ? AND state = 'failed' AND due_at <= ?", q.Webhook, q.Format, millis(now))
}

// changeMessages updates in steps the messages that meet a condition. It passes over each once, in the order of the ids.
func (s *Store) changeMessages(ctx context.Context, set string, values []any, condition string, args ...any) error {
	var ids []int64
	if err := s.read(ctx).Model(&messageRow{}).Where(condition, args...).Pluck("id", &ids).Error; err != nil {
		return err
	}
	slices.Sort(ids)
	for some := range slices.Chunk(ids, messagesAtOnce) {
		if err := s.write(ctx).Exec("UPDATE messages SET "+set+" WHERE id IN ? AND "+condition, slices.Concat(values, []any{some}, args)...).Error; err != nil {
			return err
		}
	}
	return nil
}

// MessageTallies implements outbox.TidyStore.
func (s *Store) MessageTallies(ctx context.Context, webhook int64) (tallies []outbox.Tally, err error) {
	query := s.read(ctx).Model(&messageRow{}).Select("webhook_id AS webhook, format, state, sum(events) AS events").Group("webhook_id, format, state")
	if webhook != 0 {
		query = query.Where("webhook_id = ?", webhook)
	}
	return tallies, query.Scan(&tallies).Error
}

// eachOldest passes on, in steps, the oldest messages in a state until they hold so many events. Take must remove them
// from that state.
func (s *Store) eachOldest(ctx context.Context, q outbox.Queue, state outbox.State, events int64, take func(ids []int64) error) error {
	for events > 0 {
		var rows []messageRow
		err := inQueue(s.read(ctx), q, state).Where("claim = 0").Select("id, events").Order("id").Limit(messagesAtOnce).Find(&rows).Error
		if err != nil || len(rows) == 0 {
			return err
		}
		var ids []int64
		for i := 0; i < len(rows) && events > 0; i++ {
			ids, events = append(ids, rows[i].ID), events-int64(rows[i].Events)
		}
		if err := take(ids); err != nil {
			return err
		}
	}
	return nil
}

// DropOldest implements outbox.TidyStore.
func (s *Store) DropOldest(ctx context.Context, q outbox.Queue, events int64, now time.Time) error {
	return s.eachOldest(ctx, q, outbox.Pending, events, func(ids []int64) error {
		return s.transact(ctx, func(tx *gorm.DB) error {
			err := tx.Exec("UPDATE messages SET state = 'dropped', due_at = ? WHERE id IN ? AND state = 'pending' AND claim = 0", millis(now), ids).Error
			if err != nil {
				return err
			}
			return tx.Exec(`UPDATE webhooks
				SET dropped_at = ?, dropped = dropped + (SELECT coalesce(sum(events), 0) FROM messages WHERE id IN ? AND state = 'dropped')
				WHERE id = ?`, millis(now), ids, q.Webhook).Error
		})
	})
}

// DeleteOldest implements outbox.TidyStore.
func (s *Store) DeleteOldest(ctx context.Context, q outbox.Queue, state outbox.State, events int64) error {
	return s.eachOldest(ctx, q, state, events, func(ids []int64) error {
		return s.write(ctx).Exec("DELETE FROM messages WHERE id IN ? AND state = ?", ids, state).Error
	})
}

// ExpireMessages implements outbox.TidyStore. A message that is still pending, as those of a paused webhook are, is
// counted as dropped.
func (s *Store) ExpireMessages(ctx context.Context, messagesBefore, keysBefore time.Time) error {
	for {
		var rows []messageRow
		err := s.read(ctx).Select("id, webhook_id, state, events").Where("queued_at < ?", millis(messagesBefore)).Limit(messagesAtOnce).Find(&rows).Error
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			break
		}
		if err := s.transact(ctx, func(tx *gorm.DB) error { return expire(tx, rows) }); err != nil {
			return err
		}
	}
	// Reading comes first, so that an idle install writes nothing.
	if found, err := anyRow(s.read(ctx).Model(&eventKeyRow{}).Where("created_at < ?", millis(keysBefore))); err != nil || !found {
		return err
	}
	return s.write(ctx).Exec("DELETE FROM event_keys WHERE created_at < ?", millis(keysBefore)).Error
}

func expire(tx *gorm.DB, rows []messageRow) error {
	if err := tx.Exec("DELETE FROM messages WHERE id IN ?", convert(rows, func(r messageRow) int64 { return r.ID })).Error; err != nil {
		return err
	}
	for _, r := range rows {
		if r.State != outbox.Pending {
			continue
		}
		if err := tx.Exec("UPDATE webhooks SET dropped_at = ?, dropped = dropped + ? WHERE id = ?", millis(time.Now()), r.Events, r.WebhookID).Error; err != nil {
			return err
		}
	}
	return nil
}

// deleteInSteps deletes the rows of a table with ids that meet a condition.
func (s *Store) deleteInSteps(ctx context.Context, table, condition string, args ...any) error {
	for {
		var ids []int64
		if err := s.read(ctx).Table(table).Where(condition, args...).Limit(messagesAtOnce).Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
			return err
		}
		if err := s.write(ctx).Exec("DELETE FROM "+table+" WHERE id IN ?", ids).Error; err != nil {
			return err
		}
	}
}
