package mail

import (
	netmail "net/mail"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// FormatName is that of mail in the outbox.
const FormatName = "mail"

// ErrOff refuses what needs mail where there is no server.
var ErrOff = fault.New(fault.Conflict, "no_mail", "This Hoptrail sends no e-mail. Its admin can turn that on with --smtp and --mail-from.")

// Letter is one mail in one language. Every string is plain text and may hold what users typed. Letters wait in the
// outbox as JSON, so the names never change.
type Letter struct {
	// Language is "en" or "zh".
	Language string `json:"language"`
	Subject  string `json:"subject"`
	// Heading is the subject if it is empty.
	Heading string  `json:"heading,omitempty"`
	Parts   []Part  `json:"parts"`
	Button  *Button `json:"button,omitempty"`
	// Footer says why the reader gets the letter.
	Footer string `json:"footer,omitempty"`
	// Unsubscribe is a URL that asks on a GET, and ends such letters on a POST.
	Unsubscribe string `json:"unsubscribe,omitempty"`
	// Expires, if set, is when the letter is no longer worth sending.
	Expires time.Time `json:"expires,omitzero"`
}

// Part is a title, a paragraph and a table, each of which may be missing.
type Part struct {
	Title string `json:"title,omitempty"`
	Text  string `json:"text,omitempty"`
	Rows  []Row  `json:"rows,omitempty"`
}

// Row is a line of a table: a name, a number and a remark such as its change.
type Row struct {
	Label string `json:"label"`
	Value string `json:"value"`
	Note  string `json:"note,omitempty"`
}

// Button is the letter's one link.
type Button struct {
	Label string `json:"label"`
	URL   string `json:"url"`
}

// Event returns what to publish so that the letter goes to a mailbox. Give it a Key to have it sent only once.
func (l Letter) Event(to string, workspace int64, t outbox.Type, now time.Time) outbox.Event {
	return outbox.Event{Workspace: workspace, Type: t, Time: now, Data: l, To: outbox.Address{Format: FormatName, Address: to}}
}

// CleanAddress returns a mailbox that a user typed in lower case, or a fault of the field.
func CleanAddress(field, typed string) (string, error) {
	address := strings.ToLower(strings.TrimSpace(typed))
	if parsed, err := netmail.ParseAddress(address); err != nil || parsed.Address != address || len(address) > 254 {
		return "", fault.BadField(field, "%.80q is not an e-mail address such as ada@example.com.", typed)
	}
	return address, nil
}
