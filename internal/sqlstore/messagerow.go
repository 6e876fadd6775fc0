package sqlstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/klauspost/compress/s2"
	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

// messageBytesPerStatement keeps an INSERT far below the packet that a MySQL server takes.
const messageBytesPerStatement = 1 << 20

type messageRow struct {
	ID, WorkspaceID, WebhookID int64
	Format                     string
	State                      outbox.State
	// DueAt is when a pending message is tried next or its claim runs out, and when any other was finished.
	DueAt, Claim         int64
	Events               int
	QueuedAt, HappenedAt int64
	Failures             int
	PublicID             string
	Type                 outbox.Type
	Address              string
	Tries, Subject       string
	Data                 []byte
}

func (messageRow) TableName() string { return "messages" }

func insertMessages(tx *gorm.DB, messages []outbox.Message, now time.Time) error {
	var rows []messageRow
	size := 0
	for i, m := range messages {
		subject, err := json.Marshal(m.Subject)
		if err != nil {
			return err
		}
		row := messageRow{
			WorkspaceID: m.Workspace, WebhookID: m.Webhook, Format: m.Format, State: outbox.Pending, DueAt: millis(now), Events: m.Events,
			QueuedAt: millis(now), HappenedAt: millis(m.Time), PublicID: m.ID, Type: m.Type, Address: m.Address, Subject: string(subject),
			Data: s2.Encode(nil, m.Data),
		}
		if m.Type == outbox.Test {
			row.DueAt = dueFirst
		}
		rows, size = append(rows, row), size+len(row.Subject)+len(row.Data)
		if size >= messageBytesPerStatement || i == len(messages)-1 {
			if err := insertAll(tx, rows); err != nil {
				return err
			}
			rows, size = rows[:0], 0
		}
	}
	return nil
}

// findMessages runs a query for messages, which may leave out the columns subject and data.
func findMessages(query *gorm.DB) ([]outbox.Message, error) {
	var rows []messageRow
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	messages := make([]outbox.Message, len(rows))
	for i, r := range rows {
		m := outbox.Message{
			Number: r.ID, ID: r.PublicID, Queue: outbox.Queue{Webhook: r.WebhookID, Format: r.Format}, Workspace: r.WorkspaceID,
			Address: r.Address, Type: r.Type, Time: instant(r.HappenedAt), Events: r.Events,
			State: r.State, QueuedAt: instant(r.QueuedAt), DueAt: instant(r.DueAt), Failures: r.Failures,
		}
		var err error
		if r.Subject != "" {
			m.Data, err = s2.Decode(nil, r.Data)
			err = errors.Join(err, json.Unmarshal([]byte(r.Subject), &m.Subject))
		}
		if err := errors.Join(err, decodeList(r.Tries, &m.Tries)); err != nil {
			return nil, fmt.Errorf("read message %d: %w", r.ID, err)
		}
		messages[i] = m
	}
	return messages, nil
}

// inQueue selects a queue's messages in one state, as the index messages_due has them.
func inQueue(db *gorm.DB, q outbox.Queue, state outbox.State) *gorm.DB {
	return db.Model(&messageRow{}).Where("webhook_id = ? AND format = ? AND state = ?", q.Webhook, q.Format, state)
}
