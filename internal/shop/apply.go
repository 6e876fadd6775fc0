package shop

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

const (
	// checkoutWait is how long a returning customer's first invoice waits for its checkout, which may name a newer click.
	checkoutWait = time.Hour
	// clockSlack allows for the redirector's clock, which dated the click, being ahead of this one.
	clockSlack = time.Minute
)

// deal is one event with all that is known of its sale.
type deal struct {
	inbox.Event
	// related are the other events of the same sale, and sale is its entry in the ledger, or nil.
	related []inbox.Event
	sale    *record.Entry
	// customers are the other events of the event's customer.
	customers []inbox.Event
}

// apply does what an event asks of the ledger, and returns its verdict and the events to look at again. It is safe to
// repeat, since the ledger knows each sale and refund by its reference.
func (s *Service) apply(ctx context.Context, e inbox.Event, now time.Time) (v inbox.Verdict, wake []int64, err error) {
	d, err := s.gather(ctx, e)
	if err != nil {
		return v, nil, err
	}
	if d.Customer != "" && d.sale != nil && d.sale.Customer == "" {
		// A late event of a sale must not bring back the customer who was erased from it.
		if err := s.Store.ClearShopEventCustomer(ctx, e.ID); err != nil {
			return v, nil, err
		}
	}
	switch {
	case e.Action == inbox.Unrefund || (e.Action == inbox.Refund && d.refundFailed()):
		v, err = s.takeBack(ctx, d)
	case d.sale != nil && !d.sale.Deleted.IsZero():
		v = ignored(inbox.Deleted)
	case e.Action == inbox.Sell:
		v, err = s.sell(ctx, d, now)
	case d.sale == nil:
		v = waiting(inbox.UnknownSale)
	case e.Action == inbox.Tie:
		v = inbox.Verdict{Outcome: inbox.Noted, Reason: inbox.TiesPayment}
	default:
		v, err = s.refund(ctx, d)
	}
	if err != nil || !slices.Contains([]inbox.Outcome{inbox.Counted, inbox.Repeat, inbox.Noted}, v.Outcome) {
		return v, nil, err
	}
	for _, other := range slices.Concat(d.related, d.customers) {
		if other.Outcome == inbox.Waiting || (e.Action == inbox.Unrefund && other.Action == inbox.Refund && other.Reference == e.Reference) {
			wake = append(wake, other.ID)
		}
	}
	return v, wake, nil
}

func (s *Service) gather(ctx context.Context, e inbox.Event) (d deal, err error) {
	d.Event = e
	itself := func(other inbox.Event) bool { return other.ID == e.ID }
	// It takes two steps to get from a refund's payment to its invoice's events, or from an invoice to its refunds.
	for range 2 {
		sales, payments := d.ids()
		if d.related, err = s.Store.RelatedShopEvents(ctx, e.Workspace, sales, payments); err != nil {
			return d, err
		}
		d.related = slices.DeleteFunc(d.related, itself)
	}
	if e.Customer != "" {
		if d.customers, err = s.Store.CustomerShopEvents(ctx, e.Workspace, e.Customer); err != nil {
			return d, err
		}
		if !slices.ContainsFunc(d.customers, itself) {
			// The customer was erased while the event stood in line.
			d.Customer = ""
		}
		d.customers = slices.DeleteFunc(d.customers, itself)
	}
	// The ledger is asked, and not the events, since it outlasts them and knows what a member has deleted.
	sales, payments := d.ids()
	for _, reference := range slices.Concat(sales, payments) {
		for _, name := range []string{purchase, renewal, trial} {
			if d.sale, _, err = s.entry(ctx, e.Workspace, name, reference); err != nil || d.sale != nil {
				return d, err
			}
		}
	}
	return d, nil
}

// ids returns the sales and payments that the deal's events name.
func (d deal) ids() (sales, payments []string) {
	for _, e := range append([]inbox.Event{d.Event}, d.related...) {
		if e.Sale != "" && !slices.Contains(sales, e.Sale) {
			sales = append(sales, e.Sale)
		}
		if e.Payment != "" && !slices.Contains(payments, e.Payment) {
			payments = append(payments, e.Payment)
		}
	}
	return sales, payments
}

func (d deal) refundFailed() bool {
	return slices.ContainsFunc(d.related, func(e inbox.Event) bool { return e.Action == inbox.Unrefund && e.Reference == d.Reference })
}

// stored is the verdict on an event whose entry is in the ledger. Only one event gets the credit for each entry.
func (d deal) stored(id uint64) inbox.Verdict {
	if slices.ContainsFunc(d.related, func(e inbox.Event) bool { return e.Outcome == inbox.Counted && e.Conversion == id }) {
		return inbox.Verdict{Outcome: inbox.Repeat, Conversion: id}
	}
	return inbox.Verdict{Outcome: inbox.Counted, Conversion: id}
}

func (s *Service) sell(ctx context.Context, d deal, now time.Time) (inbox.Verdict, error) {
	if d.sale != nil {
		return d.stored(d.sale.ID), nil
	}
	if d.ClickID == "" {
		if d.Customer == "" {
			return ignored(inbox.NoClick), nil
		}
		first, err := s.Conversions.Ledger.Store.CustomerClick(ctx, d.Workspace, d.Customer)
		switch giveUp := d.ReceivedAt.Add(checkoutWait); {
		case fault.KindOf(err) == fault.NotFound:
			return waiting(inbox.UnknownCustomer), nil
		case err != nil:
			return inbox.Verdict{}, err
		case first.Time.Sub(d.ReceivedAt) > clockSlack:
			return ignored(inbox.BeforeClick), nil
		case d.expectsCheckout() && now.Before(giveUp):
			return inbox.Verdict{Outcome: inbox.Waiting, Reason: inbox.AwaitsCheckout, DueAt: giveUp}, nil
		}
	}
	request := conversion.Request{ClickID: d.ClickID, CustomerID: d.Customer, Name: d.Name, ExternalID: d.Reference, Currency: d.Amount.Currency}
	if d.Amount.Currency != "" {
		request.Amount = new(float64(d.Amount.Units) / conversion.Scale)
	}
	return s.record(ctx, d, request)
}

func (s *Service) refund(ctx context.Context, d deal) (inbox.Verdict, error) {
	units := d.Amount.Units
	if d.Amount.Currency != d.sale.Currency {
		// The refund is the same share of the sale in the shop's currency as it is in the buyer's.
		n := slices.IndexFunc(d.related, func(e inbox.Event) bool { return e.Charged.Currency == d.Amount.Currency && e.Charged.Units > 0 })
		if n < 0 {
			return refused(fmt.Sprintf("The refund is in %s and its sale in %s, and no rate between them is known.", d.Amount.Currency, d.sale.Currency)), nil
		}
		units = int64(math.Round(float64(units) / float64(d.related[n].Charged.Units) * float64(d.sale.Amount)))
	}
	if units == 0 {
		return ignored(inbox.NoMoney), nil
	}
	return s.record(ctx, d, conversion.Request{
		RefundOf: d.sale.ID, Name: d.sale.Name, ExternalID: d.Reference, Amount: new(float64(units) / conversion.Scale), Currency: d.sale.Currency,
	})
}

// takeBack deletes a failed refund. A further row with the same money would count as a sale.
func (s *Service) takeBack(ctx context.Context, d deal) (inbox.Verdict, error) {
	v := ignored(inbox.RefundFailed)
	if d.Action == inbox.Unrefund {
		v.Outcome = inbox.Noted
	}
	if d.sale == nil {
		return v, nil
	}
	counted, id, err := s.entry(ctx, d.Workspace, d.sale.Name, d.Reference)
	if err != nil || counted == nil || !counted.Deleted.IsZero() {
		return v, err
	}
	return v, s.Conversions.Delete(ctx, actorOf(d.Event), id)
}

// record returns an error only if it is worth trying again.
func (s *Service) record(ctx context.Context, d deal, r conversion.Request) (inbox.Verdict, error) {
	entry, _, err := s.Conversions.Record(ctx, actorOf(d.Event), r)
	if !entry.Deleted.IsZero() {
		return ignored(inbox.Deleted), nil
	}
	if slices.Contains([]fault.Kind{fault.Invalid, fault.NotFound, fault.Conflict}, fault.KindOf(err)) {
		return refused(err.Error()), nil
	}
	return d.stored(entry.ID), err
}

// entry returns the ledger's entry, or nil, with the id that it has or would have.
func (s *Service) entry(ctx context.Context, workspace int64, name, reference string) (*record.Entry, uint64, error) {
	id := conversion.ID(name, reference)
	found, err := s.Conversions.Ledger.Store.Conversion(ctx, workspace, id)
	if fault.KindOf(err) == fault.NotFound {
		return nil, id, nil
	}
	return &found, id, err
}

func actorOf(e inbox.Event) account.Actor {
	return account.Actor{Workspace: e.Workspace, Role: account.Editor}
}

// expectsCheckout reports whether the event is the first invoice of a customer who has come through Stripe's checkout
// before. Stripe tends to send the invoice first, and only the checkout names the click.
func (d deal) expectsCheckout() bool {
	return isFirstInvoice(d.Event) && !slices.ContainsFunc(d.related, isCheckout) && slices.ContainsFunc(d.customers, isCheckout)
}
