package shop

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

// maxBody has room for an order of several hundred lines.
const maxBody = 2 << 20

// idShape fits the senders' ids, types and currencies, and keeps any other text out of the store.
var idShape = regexp.MustCompile(`^[\w./:-]{0,255}$`)

// Receive checks a request to an integration's address and stores its events. Any error makes the sender try again.
func (s *Service) Receive(ctx context.Context, token string, header http.Header, content io.Reader) error {
	i, err := s.Store.IntegrationByToken(ctx, token)
	if err != nil {
		return err
	}
	if i.Secret == "" {
		return fault.New(fault.Conflict, "secret_missing", "This integration has no signing secret yet. Paste it in Hoptrail's settings, and send the event again.")
	}
	body, err := io.ReadAll(io.LimitReader(content, maxBody+1))
	if err != nil {
		return err
	}
	if len(body) > maxBody {
		return fault.New(fault.TooLarge, "event_too_large", "An event can have %d MiB.", maxBody>>20)
	}
	now, from := s.Now(), senders[i.Kind]
	if refusal := from.verify(i.Secret, header, body, now); refusal != nil {
		// Anyone may send these, so they cost at most one write a minute.
		if now.Sub(i.RejectedAt) > time.Minute {
			err = s.Store.NoteRejection(ctx, i.ID, now)
		}
		return errors.Join(refusal, err)
	}

	events, unreadable := from.translate(header, body)
	if unreadable == nil && slices.ContainsFunc(events, malformed) {
		unreadable = errors.New("an id or a currency has an unknown form")
	}
	if unreadable != nil {
		unreadable = fault.New(fault.Invalid, "unreadable_event", "The event cannot be read: %v.", unreadable)
		events = []inbox.Event{{Key: fmt.Sprintf("%x", sha256.Sum256(body)), Verdict: refused(unreadable.Error())}}
	}
	for n := range events {
		s.prepare(&events[n], i, now)
	}
	if err := s.Store.AddShopEvents(ctx, events); err != nil {
		return err
	}
	return unreadable
}

func malformed(e inbox.Event) bool {
	texts := []string{e.Key, e.Type, e.Reference, e.Sale, e.Payment, e.Customer}
	return slices.ContainsFunc(texts, func(text string) bool { return !idShape.MatchString(text) }) ||
		slices.ContainsFunc([]string{e.Amount.Currency, e.Charged.Currency}, func(code string) bool { return code != "" && !currencyShape.MatchString(code) })
}

var currencyShape = regexp.MustCompile(`^[A-Z]{3}$`)

// prepare makes a translated event ready to be stored.
func (s *Service) prepare(e *inbox.Event, i inbox.Integration, now time.Time) {
	e.Workspace, e.Integration, e.ReceivedAt, e.Deliveries = i.Workspace, i.ID, now, 1
	// A shop may use the same field for a reference of its own, which could be an email address.
	for _, clue := range e.Clues {
		if _, signed := s.Conversions.Signer.Click(i.Workspace, clue); signed {
			e.ClickID = clue
			break
		}
	}
	switch {
	case e.Test && e.ClickID != "":
		ignore(e, inbox.TestWithClick)
	case e.Test && e.Action != "":
		ignore(e, inbox.TestMode)
	}
	if e.Action == "" {
		e.Sale, e.Payment, e.Customer, e.ClickID = "", "", "", ""
		return
	}
	e.Verdict = inbox.Verdict{Outcome: inbox.Received, DueAt: now}
}

func sign(secret string, parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

func badSignature(format string, args ...any) error {
	return fault.New(fault.Unauthenticated, "bad_signature", format, args...)
}

// decode words its errors itself, since those of encoding/json can quote the body.
func decode(body []byte, into any) error {
	err := json.Unmarshal(body, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Errorf("its field %s has an unexpected type", mismatch.Field)
	}
	if err != nil {
		return errors.New("it is not JSON of the expected form")
	}
	return nil
}
