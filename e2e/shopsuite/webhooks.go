package shopsuite

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
)

// Webhooks checks that each sale, refund and event of the script reaches a webhook once. The install needs hooksuite.Env.
func Webhooks(t *testing.T, c harness.Client) {
	h := hooksuite.Add(t, c, object{"events": []string{"conversion"}}, hooksuite.OK)
	click := NewClick(t, c)
	payment := Payment{ID: "hooked", Click: click.ID, Customer: "cus_hooked", Currency: "eur", Amount: 2000}
	checkout, refund := payment.Checkout(), payment.Refund("refund.created", "a", "succeeded", 550)
	paid := order{id: 77, euros: "5.50", charged: "5.50", paysIn: "EUR"}.paid(inCart(click.ID))
	Connect(t, c, "stripe").Deliver(t, c, checkout, checkout, refund, refund)
	Connect(t, c, "shopify").Deliver(t, c, paid, paid)
	for range 2 {
		report(t, c, "192.0.2.77", named(click, "signup")).Expect(t, http.StatusNoContent)
	}

	queued := harness.Get[harness.List[hooksuite.Delivery]](t, c, "/webhooks/"+h.ID+"/deliveries").Items
	harness.Equal(t, "events in the outbox", len(queued), 4)
	h.Expect(t, slices.Repeat([]string{"conversion " + harness.Get[harness.Link](t, c, "/links/"+click.Link).Slug}, 4)...)
	var amounts []string
	for _, r := range h.Requests() {
		amounts = append(amounts, fmt.Sprint(h.Event(t, r).Data.Amount))
	}
	slices.Sort(amounts)
	harness.Equal(t, "amounts", amounts, []string{"-5.5", "0", "20", "5.5"})
}
