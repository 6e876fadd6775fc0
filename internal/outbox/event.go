// Package outbox carries events out of Hoptrail. An event becomes one message for each of its receivers, stored in the
// transaction that causes it, and a Sender delivers each message at least once under a steady id.
//
// To publish, give an Event to the link store: its method Publish is a transaction of its own, and its function publish
// joins the transaction of another change. To reach a new kind of receiver, give the Sender another Format.
// docs/internals/deliveries.md has examples.
package outbox

import (
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Type says what happened.
type Type string

// The types that a webhook can ask for.
const (
	Click         Type = "click"
	Conversion    Type = "conversion"
	LinkCreated   Type = "link.created"
	LinkUpdated   Type = "link.updated"
	LinkDeleted   Type = "link.deleted"
	LinkBroken    Type = "link.broken"
	LinkRecovered Type = "link.recovered"
	Alert         Type = "alert"
	Report        Type = "report"
)

// Test is the type of the message that an owner sends to try a webhook. It is tried only once.
const Test Type = "test"

// Types lists what a webhook can ask for.
var Types = []Type{Click, Conversion, LinkCreated, LinkUpdated, LinkDeleted, LinkBroken, LinkRecovered, Alert, Report}

// Text is plain text for people, in each language of a workspace. It may hold what users typed, which formats escape.
type Text struct {
	English string `json:"en,omitempty"`
	Chinese string `json:"zh,omitempty"`
}

// In returns the text in "en" or "zh". English stands in for a missing translation.
func (t Text) In(language string) string {
	if language == "zh" && t.Chinese != "" {
		return t.Chinese
	}
	return t.English
}

// Subject is what an event is about, as it was at that moment.
type Subject struct {
	// Link is shown in the API's own shape. Webhooks are narrowed by it, and a limited folder hides the event with it.
	Link       *link.Link    `json:"link,omitempty"`
	Conversion *record.Entry `json:"conversion,omitempty"`
	// Text is the whole chat message of an alert or a report. For a link's event it is a remark, such as the cause.
	Text Text `json:"text,omitzero"`
}

// Event is something that happened in a workspace. It goes to every webhook there that asks for its type, unless
// Webhook or To names its one receiver.
type Event struct {
	Workspace int64
	Type      Type
	Time      time.Time
	Subject
	// Data must encode as a JSON object, or be nil. A webhook gets its fields in "data", and a Format gets it whole.
	Data any
	// Key, such as "report/7/2026-03-01", makes the event happen once: a second one with the same workspace, key and
	// named receiver is ignored for KeysKept, also after a restore.
	Key string
	// Webhook is the id of the one webhook to send to, whichever types and links it asks for. Nothing is sent if it is
	// off, deleted or another workspace's.
	Webhook int64
	// To is a receiver that is no webhook. Such an event may have any Type, and 0 for its workspace.
	To Address
	// Former is the link before an edit, so that a webhook also hears of the edit that takes its tag away.
	Former *link.Link
}

// Address is a receiver in one Format, such as a mailbox.
type Address struct {
	Format, Address string
}

// State is how far a message has got.
type State string

// The states. A failed or dropped message is sent again only when someone asks.
const (
	Pending   State = "pending"
	Delivered State = "delivered"
	Failed    State = "failed"
	// Dropped is a message that made room in a backlog past MaxBacklog.
	Dropped State = "dropped"
)

// Message is an event, or a batch of clicks, on its way to one receiver.
type Message struct {
	// Number orders the log. ID is what the receiver sees, and is the same in every try.
	Number int64
	ID     string
	Queue
	Workspace int64
	// Address is that of Event.To.
	Address string
	Type    Type
	Time    time.Time
	// Events is 1, or the number of clicks in a batch.
	Events int
	Subject
	Data json.RawMessage

	State State
	// QueuedAt is when it was published or last sent again, and DueAt when a pending message is tried next.
	QueuedAt, DueAt time.Time
	// Failures counts the failed tries since QueuedAt. Tries holds the latest of all tries, oldest first.
	Failures int
	Tries    []Try
}

// Queue names the messages of one webhook, or with Webhook 0 all those to addresses in one format.
type Queue struct {
	Webhook int64
	Format  string
}

// Try is one attempt at sending, and its answer.
type Try struct {
	At     time.Time `json:"at"`
	Millis int64     `json:"duration_ms"`
	Status int       `json:"status" doc:"The HTTP status, or 0 if no answer came."`
	Answer string    `json:"answer" doc:"The start of the answer's body."`
	Error  string    `json:"error" doc:"Why the try failed. Empty if it succeeded."`
}

// Message returns the event as a new message in a queue.
func (e Event) Message(q Queue) (Message, error) {
	m := NewMessage(q, e.Workspace, e.Type, e.Time)
	m.Address, m.Subject = e.To.Address, e.Subject
	if e.Link != nil {
		m.Link = new(*e.Link)
		// A message says only whether there is a password.
		if m.Link.RequestHash = nil; m.Link.PasswordHash != "" {
			m.Link.PasswordHash = "set"
		}
	}
	if e.Conversion != nil {
		// The ledger alone keeps a customer's id, so that erasing it there erases it everywhere.
		m.Conversion = &record.Entry{Conversion: e.Conversion.Conversion}
	}
	var err error
	if e.Data != nil {
		m.Data, err = json.Marshal(e.Data)
	}
	return m, err
}

// NewMessage returns a message of one event, with a new id.
func NewMessage(q Queue, workspace int64, t Type, at time.Time) Message {
	return Message{ID: "msg_" + rand.Text(), Queue: q, Workspace: workspace, Type: t, Time: at.UTC(), Events: 1, State: Pending}
}
