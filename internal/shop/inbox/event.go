package inbox

import "time"

// Event is all that is kept of something that a sender reported: ids and amounts, and no name or address.
type Event struct {
	ID          int64
	Workspace   int64
	Integration int64
	// Key is the same in every delivery of the event.
	Key string
	// Type is the sender's name for it, such as "invoice.paid".
	Type       string
	ReceivedAt time.Time
	Deliveries int

	Action Action
	// Reference is the sender's id for the sale or the refund, and becomes the conversion's external id.
	Reference string
	// Name is the name of a sale's conversion.
	Name string
	// Sale and Payment relate events to each other. A Stripe refund knows only its payment.
	Sale, Payment string
	Customer      string
	// ClickID is empty unless it was signed for the workspace.
	ClickID string
	// Amount is negative for a refund. Charged is a sale's amount in the buyer's currency, in which Shopify words refunds.
	Amount, Charged Money

	Verdict

	// Clues are the texts that may be a click id, best first, and Test says that no real money moved. Neither is stored.
	Clues []string
	Test  bool
}

// Money is an amount in the ledger's units. It has no currency when there is no amount.
type Money struct {
	Units    int64
	Currency string
}

// Action is what an event asks of the ledger. It is empty for an event that asks nothing.
type Action string

// The actions.
const (
	Sell   Action = "sale"
	Refund Action = "refund"
	// Unrefund says that the refund with the same reference failed.
	Unrefund Action = "failed_refund"
	// Tie says which payment paid a sale.
	Tie Action = "payment"
)

// Verdict is what became of an event.
type Verdict struct {
	Outcome Outcome
	Reason  Reason
	// Refusal is the cause of the outcome Refused.
	Refusal string
	// Conversion is the id of the ledger's entry, or 0.
	Conversion uint64
	// DueAt is when the job looks at the event next. It is zero if only another event can change the verdict.
	DueAt time.Time
}

// Outcome is the kind of a verdict.
type Outcome string

// The outcomes.
const (
	// Received is an event that the job has yet to look at.
	Received Outcome = "received"
	Counted  Outcome = "counted"
	// Repeat tells of a sale or refund that another event has had counted.
	Repeat Outcome = "repeat"
	// Noted moves no money, and is needed to place other events.
	Noted   Outcome = "noted"
	Waiting Outcome = "waiting"
	Ignored Outcome = "ignored"
	Refused Outcome = "refused"
)

// Reason says why an event waits, or was noted or ignored.
type Reason string

// The reasons.
const (
	UnknownCustomer Reason = "unknown_customer"
	UnknownSale     Reason = "unknown_sale"
	AwaitsCheckout  Reason = "awaits_checkout"
	TiesPayment     Reason = "ties_payment"
	RefundFailed    Reason = "refund_failed"
	NoClick         Reason = "no_click"
	BeforeClick     Reason = "before_click"
	Unpaid          Reason = "unpaid"
	NoMoney         Reason = "no_money"
	Deleted         Reason = "deleted"
	TestWithClick   Reason = "test_with_click"
	TestMode        Reason = "test"
	RepeatsRefunds  Reason = "repeats_refunds"
	UnusedType      Reason = "unused_type"
)

// Page picks events, newest first.
type Page struct {
	// Outcome is empty for all.
	Outcome Outcome
	// Before is the id after the page's first, or 0 for the newest.
	Before int64
	Limit  int
}
