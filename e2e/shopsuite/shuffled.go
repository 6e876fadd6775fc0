package shopsuite

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// till invents what customers do. It notes the money as a shop would, apart from the events that tell of it.
type till struct {
	*rand.Rand
	seed     uint64
	serial   int64
	messages []Message
	// net is that of the present customer's click.
	net *Net
}

// partsOf holds how many of Stripe's units make one of each currency.
var partsOf = map[string]float64{"USD": 100, "EUR": 100, "JPY": 1, "KRW": 1, "KWD": 1000, "ISK": 100, "UGX": 100}

var currencies = slices.Sorted(maps.Keys(partsOf))

func (s *till) next() int64 {
	s.serial++
	// Shopify's ids are too long for a float.
	return 820_000_000_000_000_000 + int64(s.seed)*100_000 + s.serial
}

func (s *till) send(m ...Message) { s.messages = append(s.messages, m...) }

func (s *till) sometimes() bool { return s.IntN(3) == 0 }

func (s *till) payment(click, customer string) Payment {
	return Payment{ID: fmt.Sprint(s.next()), Click: click, Customer: customer, Currency: strings.ToLower(currencies[s.IntN(len(currencies))]), Amount: 100 + s.Int64N(90_000)}
}

func (s *till) ring(p Payment, units int64) {
	currency := strings.ToUpper(p.Currency)
	s.net.Revenue[currency] += float64(units) / partsOf[currency]
}

// paid notes a sale, and then gives some or all of it back.
func (s *till) paid(p Payment) {
	s.net.Conversions++
	s.ring(p, p.Amount)
	left := p.Amount
	for n := range s.IntN(4) {
		id, amount := fmt.Sprint("r", n), left
		if left == 0 {
			return
		}
		if !s.sometimes() {
			amount = 1 + s.Int64N(left)
		}
		s.send(p.Refund("refund.created", id, []string{"pending", "succeeded"}[s.IntN(2)], amount), p.chargeRefunded(p.Amount-left+amount))
		if s.sometimes() {
			s.send(p.Refund("refund.failed", id, "failed", amount), p.Refund("refund.updated", id, "failed", amount))
			continue
		}
		s.send(p.Refund("refund.updated", id, "succeeded", amount))
		s.ring(p, -amount)
		left -= amount
	}
}

func (s *till) buyOnce(click string) {
	p := s.payment(click, "")
	switch s.IntN(5) {
	case 0:
		s.send(p.Checkout(object{"payment_status": "unpaid"}), stripeEvent("checkout.session.async_payment_succeeded", p.session()))
	case 1:
		unpaid := object{"payment_status": "unpaid"}
		s.send(p.Checkout(unpaid), stripeEvent("checkout.session.async_payment_failed", p.session(unpaid)))
		return
	case 2:
		s.send(stripeEvent("checkout.session.completed", p.session(), object{"livemode": false}))
		return
	case 3:
		p.Customer = "cus_" + p.ID
		s.send(p.Checkout(object{"invoice": "in_" + p.ID}), p.invoice("manual"), p.tie())
	default:
		s.send(p.Checkout())
	}
	s.paid(p)
}

func (s *till) subscribe(click string) {
	customer, oldAPI := fmt.Sprint("cus_", s.next()), s.sometimes()
	bill := func(p Payment, reason string) {
		if oldAPI {
			s.send(p.invoice(reason, object{"payment_intent": "pi_" + p.ID}))
		} else {
			s.send(p.invoice(reason), p.tie())
		}
		s.paid(p)
	}
	first := s.payment(click, customer)
	if s.sometimes() {
		first.Amount = 0
		s.send(first.Checkout(first.subscribing(), object{"payment_status": "no_payment_required"}), first.invoice("subscription_create"))
		s.net.Conversions++
	} else {
		s.send(first.Checkout(first.subscribing()))
		bill(first, "subscription_create")
	}
	for range s.IntN(3) {
		bill(s.payment("", customer), "subscription_cycle")
	}
}

func (s *till) orderFromShopify(click string) {
	customer := s.next()
	for n := range 1 + s.IntN(3) {
		// One euro is 160 yen here, so a share of an order is exact in both.
		euros := 4 + s.IntN(200)
		o, price := order{id: s.next(), customer: customer, euros: fmt.Sprint(euros, ".00"), paysIn: "EUR"}, 1
		if s.sometimes() {
			o.paysIn, price = "JPY", 160
		}
		o.charged = fmt.Sprint(euros * price)
		switch {
		case n > 0 && s.sometimes():
			s.send(o.paid(inCart(click), object{"test": true}), o.refund(1, with(o.transaction(1, "success", "1"), object{"test": true})))
			continue
		case n > 0:
			s.send(o.paid())
		case s.sometimes():
			s.send(o.paid(object{"landing_site": "/products/tea?hop_id=" + click + "&utm_campaign=cut%2"}))
		default:
			s.send(o.paid(inCart(click)))
		}
		s.net.Conversions++
		s.net.Revenue["EUR"] += float64(euros)
		for r := range s.Int64N(3) {
			back := 1 + s.IntN(euros/2)
			s.send(o.refund(r, o.transaction(r, "pending", fmt.Sprint(back*price))))
			status := "failure"
			if !s.sometimes() {
				status = "success"
				s.net.Revenue["EUR"] -= float64(back)
			}
			s.send(message("order_transactions/create", o.transaction(r, status, fmt.Sprint(back*price))))
		}
	}
}

func shuffled(t *testing.T, c, other harness.Client) {
	stripe, shopify := Connect(t, c, "stripe"), Connect(t, c, "shopify")
	for seed := range uint64(4) {
		s := &till{Rand: rand.New(rand.NewPCG(seed, 15)), seed: seed}
		nets := map[Click]*Net{}
		for n := range 18 {
			click := NewClick(t, c)
			s.net = &Net{Revenue: map[string]float64{}}
			nets[click] = s.net
			story := []func(string){s.buyOnce, s.subscribe, s.orderFromShopify}[n%3]
			story(click.ID)
			// Someone does the same without a click, and must not be credited to any.
			if s.net = (&Net{Revenue: map[string]float64{}}); s.sometimes() {
				story("")
			}
		}
		for _, m := range s.messages {
			for s.sometimes() {
				s.send(m)
			}
		}
		s.Shuffle(len(s.messages), func(a, b int) { s.messages[a], s.messages[b] = s.messages[b], s.messages[a] })

		// The events of one wave race, and each wave is applied before the next, so that some come early and some late.
		for wave := range slices.Chunk(s.messages, len(s.messages)/4+1) {
			var senders errgroup.Group
			senders.SetLimit(4)
			for n, m := range wave {
				senders.Go(func() error {
					to := shopify
					if m.Topic == "" {
						to = stripe
					}
					reply, err := to.post(t.Context(), []harness.Client{c, other}[n%2], m.Body, m.Headers(Secret, time.Now())...)
					if err == nil && reply.Status != http.StatusOK {
						err = fmt.Errorf("status %d: %s", reply.Status, reply.Body)
					}
					return err
				})
			}
			harness.Must(t, senders.Wait())
			harness.Eventually(t, time.Minute, "events not looked at", 0, func() int {
				return len(stripe.events(t, c, "outcome=received")) + len(shopify.events(t, c, "outcome=received"))
			})
		}
		t.Logf("seed %d: %d deliveries", seed, len(s.messages))
		for click, net := range nets {
			click.Earns(t, c, *net)
		}
		harness.Equal(t, "refused events", append(stripe.events(t, c, "outcome=refused"), shopify.events(t, c, "outcome=refused")...), []event{})
	}
}
