package shop

import (
	"errors"

	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

func ignored(r inbox.Reason) inbox.Verdict { return inbox.Verdict{Outcome: inbox.Ignored, Reason: r} }

func waiting(r inbox.Reason) inbox.Verdict { return inbox.Verdict{Outcome: inbox.Waiting, Reason: r} }

func refused(cause string) inbox.Verdict {
	return inbox.Verdict{Outcome: inbox.Refused, Refusal: cause}
}

// ignore makes the event one that asks nothing of the ledger.
func ignore(e *inbox.Event, r inbox.Reason) { e.Action, e.Verdict = "", ignored(r) }

// The names of the conversions that sales become. A refund takes the name of its sale.
const (
	purchase = "purchase"
	renewal  = "renewal"
	trial    = "trial"
)

// maxUnits keeps the arithmetic on a sender's amount within 64 bits. The ledger has a limit of its own.
const maxUnits = 1e14

var errAmount = errors.New("its amount or currency is missing or out of range")
