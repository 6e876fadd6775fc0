package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// JSON is the name of the format for programs.
const JSON = "json"

// timeLayout has a fixed width, so that timestamps sort as text.
const timeLayout = "2006-01-02T15:04:05.000Z"

// Payloads turns messages into JSON. The shapes of a link and of a conversion are the API's own.
type Payloads struct {
	Directory  func(context.Context) (*link.Directory, error)
	Link       func(*link.Directory, link.Link) any
	Conversion func(record.Entry) any
	// Entry reads a conversion from the ledger, which alone has its customer.
	Entry func(ctx context.Context, workspace int64, id uint64) (record.Entry, error)
}

// Format returns the format that sends one message in each request, signed as Standard Webhooks says.
func (s *Service) Format() outbox.Format {
	return outbox.Format{Name: JSON, Send: func(ctx context.Context, to outbox.Receiver, messages []outbox.Message) outbox.Outcome {
		m, now := messages[0], s.Now()
		body, err := s.Payloads.body(ctx, m)
		if err != nil {
			return outbox.Outcome{Err: outbox.ErrOurs}
		}
		signer, err := standardwebhooks.NewWebhook(to.Secret)
		if err != nil {
			return outbox.Outcome{Err: err}
		}
		signature, err := signer.Sign(m.ID, now, body)
		if err != nil {
			return outbox.Outcome{Err: err}
		}
		header := http.Header{}
		header.Set(standardwebhooks.HeaderWebhookID, m.ID)
		header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		header.Set(standardwebhooks.HeaderWebhookSignature, signature)
		return outbox.Post(ctx, s.Client, to.Webhook, to.URL, header, body)
	}}
}

// body returns a message's request. A batch of clicks is large and already complete, so it is not parsed again.
func (p Payloads) body(ctx context.Context, m outbox.Message) (_ []byte, err error) {
	data := m.Data
	if m.Type != outbox.Click {
		if data, err = p.data(ctx, m); err != nil {
			return nil, err
		}
	}
	return fmt.Appendf(nil, `{"type":%q,"timestamp":%q,"data":%s}`, m.Type, m.Time.UTC().Format(timeLayout), data), nil
}

// data joins the fields of all that a message holds. A link's own event has the link's fields, and any other has "link".
func (p Payloads) data(ctx context.Context, m outbox.Message) ([]byte, error) {
	var parts []any
	if len(m.Data) > 0 {
		parts = append(parts, m.Data)
	}
	if m.Text.English != "" {
		parts = append(parts, map[string]string{"text": m.Text.English})
	}
	if m.Conversion != nil {
		kept, err := p.Entry(ctx, m.Workspace, m.Conversion.ID)
		if err != nil && fault.KindOf(err) != fault.NotFound {
			return nil, err
		}
		entry := record.Entry{Conversion: m.Conversion.Conversion, Customer: kept.Customer}
		parts = append(parts, p.Conversion(entry), map[string]string{"click": strconv.FormatUint(entry.ClickID, 10)})
	}
	if m.Link != nil {
		directory, err := p.Directory(ctx)
		if err != nil {
			return nil, err
		}
		if shown := p.Link(directory, *m.Link); m.Type.OfLink() {
			parts = append(parts, shown)
		} else {
			parts = append(parts, map[string]any{"link": shown})
		}
	}
	fields := map[string]json.RawMessage{}
	for _, part := range parts {
		var more map[string]json.RawMessage
		encoded, err := json.Marshal(part)
		if err == nil {
			err = json.Unmarshal(encoded, &more)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(fields, more)
	}
	return json.Marshal(fields)
}
