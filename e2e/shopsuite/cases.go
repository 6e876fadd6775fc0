package shopsuite

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func signatures(t *testing.T, c harness.Client) {
	click := NewClick(t, c)
	for kind, m := range map[string]Message{
		"stripe":  Payment{ID: "signed", Click: click.ID, Currency: "eur", Amount: 1000}.Checkout(),
		"shopify": order{id: 1, euros: "5.50", charged: "5.50", paysIn: "EUR"}.paid(inCart(click.ID)),
	} {
		i := harness.Decode[Integration](t, c.Call(t, http.MethodPost, "/integrations", object{"kind": kind}), http.StatusCreated)
		path := "/integrations/" + i.ID
		answers := func(status int, code string, body []byte, headers ...string) {
			t.Helper()
			reply, err := i.post(t.Context(), c, body, headers...)
			harness.Must(t, err)
			harness.Equal(t, kind+"'s answer", harness.Decode[harness.Problem](t, reply, status).Code, code)
		}
		answers(http.StatusConflict, "secret_missing", m.Body, m.Headers("", time.Now())...)
		for _, wrong := range []string{"", "sk_live_" + "key", "two words", strings.Repeat("x", 256)} {
			c.Call(t, http.MethodPatch, path, object{"secret": wrong}).Expect(t, http.StatusUnprocessableEntity)
		}
		c.Call(t, http.MethodPatch, path, object{"secret": "whsec_earlier"}).Expect(t, http.StatusOK)
		answers(http.StatusUnauthorized, "bad_signature", m.Body, m.Headers(Secret, time.Now())...)
		harness.Equal(t, "the refusal is shown", harness.Get[Integration](t, c, path).RejectedAt != nil, true)

		changed := c.Call(t, http.MethodPatch, path, object{"secret": " " + Secret + "\n"})
		harness.Equal(t, "after the change", harness.Decode[Integration](t, changed, http.StatusOK), Integration{ID: i.ID, Kind: kind, URL: i.URL, HasSecret: true})
		shown := string(changed.Body) + string(c.Call(t, http.MethodGet, "/integrations", nil).Body) + string(c.Call(t, http.MethodGet, path, nil).Body)
		harness.Equal(t, "the secret is shown", strings.Contains(shown, "SECRET"), false)

		answers(http.StatusUnauthorized, "bad_signature", m.Body)
		answers(http.StatusUnauthorized, "bad_signature", m.Body, m.Headers("whsec_earlier", time.Now())...)
		answers(http.StatusUnauthorized, "bad_signature", append(bytes.Clone(m.Body), ' '), m.Headers(Secret, time.Now())...)
		answers(http.StatusRequestEntityTooLarge, "event_too_large", make([]byte, 2<<20+1))
		if kind == "stripe" {
			answers(http.StatusUnauthorized, "bad_signature", m.Body, m.Headers(Secret, time.Now().Add(-6*time.Minute))...)
		}
		i.Shows(t, c)

		cut := Message{m.Topic, m.Body[:40]}
		answers(http.StatusUnprocessableEntity, "unreadable_event", cut.Body, cut.Headers(Secret, time.Now())...)
		i.Shows(t, c, "refused")
		headers := m.Headers(Secret, time.Now())
		if kind == "stripe" {
			// While a secret is being rolled, Stripe signs with both.
			headers[3] = strings.Replace(headers[3], ",", ",v1=00ff,", 1)
		}
		answers(http.StatusOK, "", m.Body, headers...)
		harness.Eventually(t, time.Minute, "counted events", 1, func() int { return len(i.events(t, c, "outcome=counted")) })
		c.Call(t, http.MethodDelete, path, nil).Expect(t, http.StatusNoContent)
		answers(http.StatusNotFound, "not_found", m.Body, headers...)
	}
	click.Earns(t, c, Euros(2, 15.5))
}

func outcomes(t *testing.T, c harness.Client) {
	i, click := Connect(t, c, "stripe"), NewClick(t, c)
	first := Payment{ID: "first", Click: click.ID, Customer: "cus_outcomes", Currency: "eur", Amount: 2000}
	second := Payment{ID: "second", Customer: first.Customer, Currency: "eur", Amount: 3000}
	refund := second.Refund("refund.created", "a", "succeeded", 550)
	i.Deliver(t, c, refund, refund, second.tie(), second.invoice("subscription_cycle"), first.invoice("subscription_create"))
	i.Shows(t, c, "refund.created waiting unknown_sale", "invoice_payment.paid waiting unknown_sale",
		"invoice.paid waiting unknown_customer", "invoice.paid waiting unknown_customer")

	i.Deliver(t, c, first.Checkout(first.subscribing()))
	click.Earns(t, c, Euros(2, 44.5))
	i.Deliver(t, c, second.Refund("refund.failed", "a", "failed", 550), second.chargeRefunded(550),
		Payment{ID: "foreign", Click: BuyerEmail, Currency: "eur", Amount: 100}.Checkout(),
		stripeEvent("checkout.session.completed", first.session(), object{"livemode": false}), stripeEvent("customer.created", object{"email": BuyerEmail}))
	i.Shows(t, c, "refund.created ignored refund_failed", "invoice_payment.paid noted ties_payment", "invoice.paid counted", "invoice.paid repeat",
		"checkout.session.completed counted", "refund.failed noted refund_failed", "charge.refunded ignored repeats_refunds",
		"checkout.session.completed ignored no_click", "checkout.session.completed ignored test_with_click", "customer.created ignored unused_type")
	click.Earns(t, c, Euros(2, 50))

	newest := harness.Get[harness.List[event]](t, c, "/integrations/"+i.ID+"/events?limit=9")
	harness.Equal(t, "the last page", i.events(t, c, "cursor="+newest.NextCursor), []event{{Type: "refund.created", Outcome: "ignored", Reason: "refund_failed", Deliveries: 2}})
}

func returningCustomer(t *testing.T, c harness.Client) {
	i, old, recent := Connect(t, c, "stripe"), NewClick(t, c), NewClick(t, c)
	earlier := Payment{ID: "earlier", Click: old.ID, Customer: "cus_returning", Currency: "eur", Amount: 1000}
	later := Payment{ID: "later", Click: recent.ID, Customer: earlier.Customer, Currency: "eur", Amount: 2500}
	i.Deliver(t, c, earlier.Checkout(), later.invoice("subscription_create"))
	i.Shows(t, c, "checkout.session.completed counted", "invoice.paid waiting awaits_checkout")
	i.Deliver(t, c, later.Checkout(later.subscribing()))
	i.Shows(t, c, "checkout.session.completed counted", "invoice.paid repeat", "checkout.session.completed counted")
	old.Earns(t, c, Euros(1, 10))
	recent.Earns(t, c, Euros(1, 25))
}

func erasure(t *testing.T, c harness.Client) {
	i, click := Connect(t, c, "stripe"), NewClick(t, c)
	sale := Payment{ID: "known", Click: click.ID, Customer: "cus_known", Currency: "eur", Amount: 1000}
	messages := []Message{sale.Checkout(), Payment{ID: "unknown", Customer: "cus_unknown", Currency: "eur", Amount: 700}.invoice("subscription_cycle")}
	i.Deliver(t, c, messages...)
	for _, customer := range []string{"cus_known", "cus_unknown"} {
		c.Call(t, http.MethodDelete, "/customers?customer_id="+customer, nil).Expect(t, http.StatusNoContent)
	}
	i.Deliver(t, c, append(messages, sale.Refund("refund.created", "a", "succeeded", 400))...)
	i.Shows(t, c, "checkout.session.completed counted", "invoice.paid ignored no_click", "refund.created counted")
	for _, e := range i.events(t, c, "") {
		harness.Equal(t, e.Type+"'s customer", e.CustomerID, "")
	}
	click.Earns(t, c, Euros(1, 6))
}

func deletedSale(t *testing.T, c harness.Client) {
	i, click := Connect(t, c, "stripe"), NewClick(t, c)
	sale := Payment{ID: "wrong", Click: click.ID, Currency: "eur", Amount: 1000}
	i.Deliver(t, c, sale.Checkout())
	c.Call(t, http.MethodDelete, "/conversions/"+i.events(t, c, "")[0].ConversionID, nil).Expect(t, http.StatusNoContent)
	i.Deliver(t, c, sale.Refund("refund.created", "a", "succeeded", 400))
	i.Shows(t, c, "checkout.session.completed ignored deleted", "refund.created ignored deleted")
	click.Earns(t, c, Net{})
}

func shopifyRefunds(t *testing.T, c harness.Client) {
	i, click := Connect(t, c, "shopify"), NewClick(t, c)
	o := order{id: 2, euros: "80.00", charged: "100.00", paysIn: "USD"}
	// $10 goes back to a card and $15 to a gift card, which is a quarter of the order.
	i.Deliver(t, c, o.paid(inCart(click.ID)), o.refund(1, o.transaction(1, "success", "10.00"), o.transaction(2, "success", "15.00")),
		o.refund(2), o.refund(3, with(o.transaction(3, "success", "1.00"), object{"currency": "GBP"})))
	i.Shows(t, c, "orders/paid counted", "refunds/create counted", "refunds/create counted", "refunds/create ignored no_money", "refunds/create refused")
	click.Earns(t, c, Euros(1, 60))
}
