package mail

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// logLength is how many letters the admin is shown.
const logLength = 50

// Log is the link store, which keeps what became of each letter.
type Log interface {
	// Messages returns the newest messages of a webhook, or with 0 those to addresses.
	Messages(ctx context.Context, webhook int64, state outbox.State, before int64, limit int) ([]outbox.Message, error)
}

// Service lets the admin see whether mail works.
type Service struct {
	// Server is nil without --smtp.
	Server *Server
	Log    Log
}

// Latest returns the newest letters, without their content.
func (s *Service) Latest(ctx context.Context, by account.Actor) ([]outbox.Message, error) {
	if err := by.Require(account.Admins); err != nil {
		return nil, err
	}
	return s.Log.Messages(ctx, 0, "", 0, logLength)
}

// Test hands a letter to the server at once, so that the admin is told its answer.
func (s *Service) Test(ctx context.Context, by account.Actor, to, language string) error {
	if err := by.Require(account.Admins); err != nil {
		return err
	}
	if s.Server == nil {
		return ErrOff
	}
	m, say := outbox.NewMessage(outbox.Queue{Format: FormatName}, 0, outbox.Test, time.Now()), Words(language)
	var err error
	if m.Address, err = CleanAddress("email", to); err != nil {
		return err
	}
	m.Data, err = json.Marshal(Letter{
		Language: language, Subject: say("Hoptrail can send mail", "Hoptrail 可以发送邮件"),
		Parts: []Part{{Text: say("%s sent this as a test.", "这是 %s 发送的测试邮件。", by.Name)}},
	})
	if err != nil {
		return err
	}
	if o := s.Server.send(ctx, m); o.Err != nil {
		return fault.New(fault.Conflict, "mail_failed", "The test was not sent: %v", o.Err)
	}
	return nil
}
