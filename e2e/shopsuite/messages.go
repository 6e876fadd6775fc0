package shopsuite

import (
	"crypto/rand"
	"maps"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// The bodies carry these, as real ones do, so that a test can see that they are not kept.
const (
	BuyerEmail = "buyer@private.example"
	BuyerName  = "Private Buyer"
)

type object = harness.Object

func with(base object, more ...object) object {
	merged := maps.Clone(base)
	for _, m := range more {
		maps.Copy(merged, m)
	}
	return merged
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func stripeEvent(kind string, data object, more ...object) Message {
	return message("", with(object{
		"id": "evt_" + rand.Text(), "object": "event", "type": kind, "livemode": true, "created": time.Now().Unix(), "data": object{"object": data},
	}, more...))
}

// Payment is money that goes through Stripe. Amount is in Stripe's units.
type Payment struct {
	ID, Click, Customer, Currency string
	Amount                        int64
}

func (p Payment) session(more ...object) object {
	return with(object{
		"id": "cs_" + p.ID, "object": "checkout.session", "mode": "payment", "status": "complete", "payment_status": "paid",
		"amount_total": p.Amount, "currency": p.Currency, "client_reference_id": orNull(p.Click), "customer": orNull(p.Customer),
		"payment_intent": "pi_" + p.ID, "invoice": nil, "metadata": object{}, "customer_details": object{"email": BuyerEmail, "name": BuyerName},
	}, more...)
}

// Checkout returns the event of a checkout that was paid at once.
func (p Payment) Checkout(more ...object) Message {
	return stripeEvent("checkout.session.completed", p.session(more...))
}

// subscribing is how a subscription's checkout differs: it has an invoice and no payment intent.
func (p Payment) subscribing() object {
	return object{"mode": "subscription", "payment_intent": nil, "invoice": "in_" + p.ID}
}

func (p Payment) invoice(reason string, more ...object) Message {
	return stripeEvent("invoice.paid", with(object{
		"id": "in_" + p.ID, "object": "invoice", "status": "paid", "billing_reason": reason, "amount_paid": p.Amount, "currency": p.Currency,
		"customer": p.Customer, "customer_email": BuyerEmail, "customer_name": BuyerName,
	}, more...))
}

func (p Payment) tie() Message {
	return stripeEvent("invoice_payment.paid", object{
		"id": "inpay_" + p.ID, "object": "invoice_payment", "status": "paid", "invoice": "in_" + p.ID, "amount_paid": p.Amount, "currency": p.Currency,
		"payment": object{"type": "payment_intent", "payment_intent": "pi_" + p.ID},
	})
}

// Refund returns an event about one of the payment's refunds.
func (p Payment) Refund(kind, id, status string, amount int64) Message {
	return stripeEvent(kind, object{
		"id": "re_" + p.ID + id, "object": "refund", "status": status, "amount": amount, "currency": p.Currency, "payment_intent": "pi_" + p.ID, "charge": "ch_" + p.ID,
	})
}

func (p Payment) chargeRefunded(total int64) Message {
	return stripeEvent("charge.refunded", object{
		"id": "ch_" + p.ID, "object": "charge", "amount": p.Amount, "amount_refunded": total, "currency": p.Currency, "payment_intent": "pi_" + p.ID,
	})
}

// order is a Shopify order of a shop that sells in euros. The buyer may pay in another currency.
type order struct {
	id, customer           int64
	euros, charged, paysIn string
}

func (o order) paid(more ...object) Message {
	var customer any
	if o.customer != 0 {
		customer = object{"id": o.customer, "email": BuyerEmail, "first_name": BuyerName}
	}
	return message("orders/paid", with(object{
		"id": o.id, "test": false, "email": BuyerEmail, "customer": customer, "note_attributes": []object{}, "landing_site": nil,
		"total_price_set": object{
			"shop_money":        object{"amount": o.euros, "currency_code": "EUR"},
			"presentment_money": object{"amount": o.charged, "currency_code": o.paysIn},
		},
	}, more...))
}

func inCart(click string) object {
	return object{"note_attributes": []object{{"name": "gift note", "value": BuyerName}, {"name": "hop_id", "value": click}}}
}

func (o order) transaction(n int64, status, amount string) object {
	return object{"id": o.id*10 + n, "order_id": o.id, "kind": "refund", "status": status, "amount": amount, "currency": o.paysIn, "test": false}
}

func (o order) refund(n int64, transactions ...object) Message {
	return message("refunds/create", object{"id": o.id*10 + n, "order_id": o.id, "note": BuyerName, "transactions": transactions})
}
