package webhook

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

var testText = outbox.Text{English: "This is a test. The webhook works.", Chinese: "这是一条测试消息，Webhook 工作正常。"}

// Log returns a webhook's newest messages before a number, without their content. The state and the number may be zero.
func (s *Service) Log(ctx context.Context, by account.Actor, id int64, state outbox.State, before int64, limit int) ([]outbox.Message, error) {
	if _, err := s.own(ctx, by, id); err != nil {
		return nil, err
	}
	return s.Store.Messages(ctx, id, state, before, limit)
}

// Message returns one message of a webhook's log, and its event as JSON.
func (s *Service) Message(ctx context.Context, by account.Actor, id, number int64) (outbox.Message, []byte, error) {
	if _, err := s.own(ctx, by, id); err != nil {
		return outbox.Message{}, nil, err
	}
	m, err := s.Store.Message(ctx, id, number)
	if err != nil {
		return m, nil, err
	}
	body, err := s.Payloads.body(ctx, m)
	return m, body, err
}

// Test queues a test message, ahead of any backlog.
func (s *Service) Test(ctx context.Context, by account.Actor, id int64) (outbox.Message, error) {
	w, err := s.ownAndOn(ctx, by, id)
	if err != nil {
		return outbox.Message{}, err
	}
	m := outbox.NewMessage(w.Queue(), w.Workspace, outbox.Test, s.Now())
	m.Text = testText
	number, err := s.Store.AddMessage(ctx, m, s.Now())
	if err != nil {
		return m, err
	}
	return s.Store.Message(ctx, id, number)
}

// SendAgain queues a message of the log again, under its old id and ahead of any backlog.
func (s *Service) SendAgain(ctx context.Context, by account.Actor, id, number int64) (outbox.Message, error) {
	if _, err := s.ownAndOn(ctx, by, id); err != nil {
		return outbox.Message{}, err
	}
	if err := s.Store.RequeueMessage(ctx, id, number, s.Now()); err != nil {
		return outbox.Message{}, err
	}
	return s.Store.Message(ctx, id, number)
}

// Retry makes all of a webhook's messages due that have failed or wait for another try.
func (s *Service) Retry(ctx context.Context, by account.Actor, id int64) error {
	w, err := s.ownAndOn(ctx, by, id)
	if err != nil {
		return err
	}
	if err := s.Store.HastenMessages(ctx, w.Queue(), s.Now()); err != nil {
		return err
	}
	return s.Store.RequeueFailed(ctx, w.Queue(), s.Now())
}

func (s *Service) ownAndOn(ctx context.Context, by account.Actor, id int64) (outbox.Webhook, error) {
	w, err := s.own(ctx, by, id)
	if err == nil && w.Off != "" {
		err = fault.New(fault.Conflict, "webhook_off", "This webhook is off. Turn it on first.")
	}
	return w, err
}
