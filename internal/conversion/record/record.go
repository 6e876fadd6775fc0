// Package record describes what the link store keeps of conversions and customers.
package record

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Entry is a row of the ledger: a conversion or a refund, with what the click store is never told.
type Entry struct {
	clickstore.Conversion
	// Customer is the shop's id for the buyer, or empty.
	Customer string
	// Deleted is when a member deleted the entry, or zero. The row stays, so that a repeat cannot bring it back.
	Deleted time.Time
}

// Click names the click that an entry or a customer is credited to.
type Click struct {
	Link int64
	Time time.Time
	ID   uint64
}

// Refund reports whether the entry gives money back, and so is no conversion.
func (e Entry) Refund() bool { return e.Amount < 0 }

// Click returns the click that the entry is credited to.
func (e Entry) Click() Click { return Click{e.Link, e.ClickTime, e.ClickID} }
