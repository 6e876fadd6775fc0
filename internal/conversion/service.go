package conversion

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// Scale is how many stored units make one of a currency.
const Scale = currency.Scale

// maxAmount leaves room to add up 90,000 of the greatest amount in 64 bits.
const maxAmount = 1e10

const maxCustomerID = 255

// Service records conversions.
type Service struct {
	Signer Signer
	Links  *link.Service
	Ledger Ledger
	Now    func() time.Time
}

// Request reports a conversion or a refund. It is credited to the click that the first of ClickID, RefundOf and
// CustomerID leads to.
type Request struct {
	ClickID string
	// RefundOf is the id of the conversion that a refund gives money back for, or 0.
	RefundOf uint64
	// CustomerID is bound to the click of the customer's first conversion.
	CustomerID string
	Name       string
	// ExternalID, with the name, makes a repeat of the request harmless.
	ExternalID string
	// Amount is negative for a refund.
	Amount   *float64
	Currency string
}

// ID returns the id of the conversion with a name and an external id.
func ID(name, externalID string) uint64 {
	sum := sha256.Sum256([]byte(name + "\x00" + externalID))
	return binary.BigEndian.Uint64(sum[:])
}

// Record stores a conversion or a refund and reports true, or returns the one that an earlier request with the same
// name and external id stored.
func (s *Service) Record(ctx context.Context, actor account.Actor, r Request) (record.Entry, bool, error) {
	if err := actor.Require(account.ConversionSenders); err != nil {
		return record.Entry{}, false, err
	}
	e, created, err := s.record(ctx, actor, r)
	hidden := false
	if err == nil {
		hidden, err = s.hidden(ctx, actor, e.Link)
	}
	if actor.ConversionsOnly || hidden {
		// A refund or a repeat would otherwise tell a key that may read nothing whose order it was.
		e.Customer = strings.TrimSpace(r.CustomerID)
	}
	if hidden {
		e.Link, e.ClickID = 0, 0
	}
	return e, created, err
}

// hidden reports whether a link is in a folder that the actor does not see. A sale is recorded all the same, since the
// shop that reports it cannot know where the link is kept.
func (s *Service) hidden(ctx context.Context, actor account.Actor, id int64) (bool, error) {
	if len(actor.Hidden) == 0 {
		return false, nil
	}
	hidden, err := s.Links.Hidden(ctx, actor, id)
	return hidden[id], err
}

func (s *Service) record(ctx context.Context, actor account.Actor, r Request) (record.Entry, bool, error) {
	e, err := s.check(actor, r)
	if err != nil {
		return e, false, err
	}
	horizon, err := s.Ledger.Store.Horizon(ctx, e.Time)
	if err != nil {
		return e, false, err
	}
	// A repeat is known before its click is looked for, since its customer may have been erased meanwhile.
	if e.ExternalID != "" {
		earlier, err := s.Ledger.find(ctx, e.Workspace, e.ID, horizon)
		if err == nil {
			return earlier, false, checkRepeat(earlier, e, r)
		}
		if fault.KindOf(err) != fault.NotFound {
			return e, false, err
		}
	}
	if err := s.credit(ctx, &e, r, horizon); err != nil {
		return e, false, err
	}
	kept, entered, err := s.Ledger.enter(ctx, e, horizon)
	if err == nil && !entered {
		err = checkRepeat(kept, e, r)
	}
	return kept, entered, err
}

// checkRepeat refuses a request that has the id of an earlier entry and is no plain repeat of it.
func checkRepeat(earlier, e record.Entry, r Request) error {
	if !earlier.Deleted.IsZero() {
		return fault.New(fault.Conflict, "conversion_deleted", "The conversion with this name and external id was deleted. To report it anew, give it another external id.")
	}
	if r.ClickID == "" {
		e.Link, e.ClickID = earlier.Link, earlier.ClickID
	}
	otherCustomer := earlier.Customer != "" && e.Customer != "" && earlier.Customer != e.Customer
	switch {
	case e.Refund() && !earlier.Refund():
		return fault.New(fault.Conflict, "external_id_taken", "This name and external id are those of a sale. Give each refund an external id of its own.")
	case !agree(earlier.Conversion, e.Conversion):
		return fault.New(fault.Conflict, "external_id_taken", "A conversion with this name and external id is already stored, with another click or amount.")
	case otherCustomer:
		return fault.New(fault.Conflict, "external_id_taken", "A conversion with this name and external id is already stored, with another customer.")
	}
	return nil
}

// check returns the entry that a request asks for, with its click if the request has a click id.
func (s *Service) check(actor account.Actor, r Request) (record.Entry, error) {
	e := record.Entry{Customer: strings.TrimSpace(r.CustomerID), Conversion: clickstore.Conversion{
		ID: rand.Uint64(), Workspace: actor.Workspace, Time: s.Now().UTC().Truncate(time.Millisecond),
		Name: strings.TrimSpace(r.Name), ExternalID: r.ExternalID,
	}}
	if e.Name == "" || strings.ContainsRune(e.Name, 0) {
		return e, fault.BadField("name", "The conversion needs a name, such as signup or purchase.")
	}
	if utf8.RuneCountInString(e.Customer) > maxCustomerID {
		return e, fault.BadField("customer_id", "A customer id has at most %d characters.", maxCustomerID)
	}
	if e.ExternalID != "" {
		e.ID = ID(e.Name, e.ExternalID)
	}
	var err error
	if e.Amount, e.Currency, err = money(r.Amount, r.Currency); err != nil {
		return e, err
	}
	if r.RefundOf != 0 && !e.Refund() {
		return e, fault.BadField("amount", "A refund needs a negative amount.")
	}
	if r.ClickID == "" {
		if e.Customer == "" && r.RefundOf == 0 {
			err = fault.BadField("click_id", "Send the value of the %s parameter as click_id, or the customer_id of an earlier conversion.", Parameter)
		}
		return e, err
	}
	clicked, err := s.Signer.verify(actor.Workspace, r.ClickID)
	e.Link, e.ClickTime, e.ClickID = clicked.Link, clicked.Time, clicked.ID
	return e, err
}

// credit gives an entry its click, and refuses a click that is no longer kept.
func (s *Service) credit(ctx context.Context, e *record.Entry, r Request, horizon retention.Horizon) error {
	clicked, field := e.Click(), "click_id"
	switch {
	case r.ClickID != "":
	case r.RefundOf != 0:
		sale, err := s.Ledger.find(ctx, e.Workspace, r.RefundOf, horizon)
		if fault.KindOf(err) == fault.NotFound || !sale.Deleted.IsZero() {
			return fault.BadField("refund_of", "There is no conversion with this id.")
		}
		if err != nil {
			return err
		}
		clicked, e.Customer = sale.Click(), cmp.Or(e.Customer, sale.Customer)
	default:
		var err error
		field = "customer_id"
		clicked, err = s.Ledger.Store.CustomerClick(ctx, e.Workspace, e.Customer)
		if fault.KindOf(err) == fault.NotFound {
			return fault.BadField(field, "No click is known for this customer. Send click_id with their first conversion.")
		}
		if err != nil {
			return err
		}
	}
	if horizon.Expired(clicked.Time) {
		return fault.BadField(field, "The click is from %s, which is past this instance's retention.", clicked.Time.Format(time.DateOnly))
	}
	e.Link, e.ClickTime, e.ClickID = clicked.Link, clicked.Time, clicked.ID
	return nil
}

func money(amount *float64, code string) (int64, string, error) {
	if amount == nil {
		if code != "" {
			return 0, "", fault.BadField("amount", "A currency needs an amount.")
		}
		return 0, "", nil
	}
	if math.Abs(*amount) > maxAmount {
		return 0, "", fault.BadField("amount", "The amount must be from -%.0[1]f to %.0[1]f.", maxAmount)
	}
	units := int64(math.Round(*amount * Scale))
	if *amount < 0 && units == 0 {
		return 0, "", fault.BadField("amount", "A refund must be at least 0.0001.")
	}
	code, valid := currency.Code(code)
	if !valid {
		return 0, "", fault.BadField("currency", "An amount needs a currency code of three letters, such as EUR.")
	}
	return units, code, nil
}
