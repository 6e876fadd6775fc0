package mail

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	netmail "net/mail"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

var errExpired = errors.New("the letter's link expired before the mail server took it")

// Format delivers letters. Each failure is logged, since no request waits for a letter.
func (s *Server) Format(log *slog.Logger) outbox.Format {
	return outbox.Format{Name: FormatName, Direct: true, Send: func(ctx context.Context, _ outbox.Receiver, messages []outbox.Message) outbox.Outcome {
		o := s.send(ctx, messages[0])
		if o.Err != nil {
			log.Warn("cannot send a mail", "type", messages[0].Type, "id", messages[0].ID, "error", o.Err)
		}
		return o
	}}
}

func (s *Server) send(ctx context.Context, m outbox.Message) outbox.Outcome {
	var letter Letter
	if err := json.Unmarshal(m.Data, &letter); err != nil {
		return outbox.Outcome{Err: err, Final: true}
	}
	if !letter.Expires.IsZero() && time.Now().After(letter.Expires) {
		return outbox.Outcome{Err: errExpired, Final: true}
	}
	message, err := s.compose(m, letter)
	if err != nil {
		return outbox.Outcome{Err: err, Final: true}
	}
	// What goes wrong after the server has taken the letter is no reason to send it again.
	if err = s.talk(ctx, message); message.IsDelivered() {
		return outbox.Outcome{}
	}
	// Only a refusal of this mailbox or this letter is final. The operator can still correct a password or a sender.
	var refusal *gomail.SendError
	final := errors.As(err, &refusal) && refusal.ErrorCode() >= 550 && refusal.Reason != gomail.ErrSMTPMailFrom
	return outbox.Outcome{Err: err, Final: final}
}

func (s *Server) compose(m outbox.Message, l Letter) (*gomail.Msg, error) {
	page, err := l.html()
	if err != nil {
		return nil, err
	}
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(s.from)
	message.ToMailAddress(&netmail.Address{Address: m.Address})
	// A reader would decode "=?utf-8?…?=" in a name into whatever it stands for.
	message.Subject(strings.ReplaceAll(oneLine(l.Subject), "=?", "= ?"))
	// The id is the same in every try, so a mailbox can drop a repeat.
	message.SetMessageIDWithValue(m.ID + s.from.Address[strings.LastIndex(s.from.Address, "@"):])
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	if l.Unsubscribe != "" {
		message.SetListUnsubscribe(oneLine(l.Unsubscribe))
		message.SetListUnsubscribePost()
	}
	message.SetBodyString(gomail.TypeTextPlain, l.Text()+"\n")
	message.AddAlternativeString(gomail.TypeTextHTML, page)
	return message, nil
}
