// Package shopsuite holds the tests of the script and of Stripe and Shopify, which both sizes must pass.
package shopsuite

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Secret is the signing secret of the suite's integrations.
const Secret = "whsec_0123456789abcdefSECRET"

// Run runs the suite. other calls a second API process, if the install has one.
func Run(t *testing.T, c, other harness.Client) {
	for name, test := range map[string]func(*testing.T, harness.Client){
		"a browser's event counts once and carries no money":     browserEvents,
		"a browser's events are bounded and throttled":           browserLimits,
		"only signed events are taken, and no secret is shown":   signatures,
		"each event shows what became of it":                     outcomes,
		"a returning customer's new click gets their new sale":   returningCustomer,
		"erasing a customer covers the events that name them":    erasure,
		"the refund of a deleted sale is not counted":            deletedSale,
		"Shopify's refunds are converted to the shop's currency": shopifyRefunds,
	} {
		t.Run(name, func(t *testing.T) { test(t, c) })
	}
	t.Run("shuffled and repeated events end at the till's net", func(t *testing.T) { shuffled(t, c, other) })
}

// Integration is an integration as the API shows it.
type Integration struct {
	ID, Kind, URL string
	HasSecret     bool       `json:"has_secret"`
	RejectedAt    *time.Time `json:"rejected_at"`
}

// Connect adds an integration that has Secret.
func Connect(t *testing.T, c harness.Client, kind string) Integration {
	t.Helper()
	return harness.Decode[Integration](t, c.Call(t, http.MethodPost, "/integrations", harness.Object{"kind": kind, "secret": Secret}), http.StatusCreated)
}

// Message is the body of a webhook. Only Shopify's have a topic.
type Message struct {
	Topic string
	Body  []byte
}

func message(topic string, body harness.Object) Message {
	encoded, err := json.MarshalIndent(body, "", "  ")
	if err != nil {
		panic(err)
	}
	return Message{topic, encoded}
}

// Headers returns the headers with which the sender would post the message at a time.
func (m Message) Headers(secret string, at time.Time) []string {
	if m.Topic == "" {
		signed := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Payload: m.Body, Secret: secret, Timestamp: at})
		return []string{"Content-Type", "application/json", "Stripe-Signature", signed.Header}
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(m.Body)
	return []string{"Content-Type", "application/json", "X-Shopify-Topic", m.Topic, "X-Shopify-Hmac-Sha256", base64.StdEncoding.EncodeToString(mac.Sum(nil))}
}

// post sends a body to the integration's path on c's process.
func (i Integration) post(ctx context.Context, c harness.Client, body []byte, headers ...string) (harness.Reply, error) {
	return c.Do(ctx, http.MethodPost, c.AdminURL+i.URL[strings.Index(i.URL, "/api/"):], bytes.NewReader(body), headers...)
}

// Deliver sends messages in order, and waits after each until it has been applied.
func (i Integration) Deliver(t *testing.T, c harness.Client, messages ...Message) {
	t.Helper()
	for _, m := range messages {
		reply, err := i.post(t.Context(), c, m.Body, m.Headers(Secret, time.Now())...)
		harness.Must(t, err)
		reply.Expect(t, http.StatusOK)
		harness.Eventually(t, time.Minute, "events not looked at", 0, func() int { return len(i.events(t, c, "outcome=received")) })
	}
}

type event struct {
	Type, Outcome, Reason string
	Deliveries            int
	CustomerID            string `json:"customer_id"`
	ConversionID          string `json:"conversion_id"`
}

func (i Integration) events(t *testing.T, c harness.Client, query string) []event {
	t.Helper()
	return harness.Get[harness.List[event]](t, c, "/integrations/"+i.ID+"/events?"+query).Items
}

// Shows waits until the events, oldest first, are as wanted. Each is written as "type outcome reason".
func (i Integration) Shows(t *testing.T, c harness.Client, want ...string) {
	t.Helper()
	harness.Eventually(t, time.Minute, "events", want, func() (got []string) {
		for _, e := range i.events(t, c, "") {
			got = append([]string{strings.TrimSpace(e.Type + " " + e.Outcome + " " + e.Reason)}, got...)
		}
		return got
	})
}

// Click is a visit to a new link that passes its click id on.
type Click struct{ Link, ID string }

// NewClick makes a link and visits it.
func NewClick(t *testing.T, c harness.Client) Click {
	t.Helper()
	l := c.Create(t, harness.Object{"url": "https://example.com/" + rand.Text(), "pass_click_id": true})
	landing, err := url.Parse(c.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound).Header.Get("Location"))
	harness.Must(t, err)
	return Click{l.ID, landing.Query().Get("hop_id")}
}

// Net is what a link earned. A currency whose revenue is zero is left out.
type Net struct {
	Conversions int64
	Revenue     map[string]float64
}

// Earns waits until the statistics of the click's link are as wanted.
func (k Click) Earns(t *testing.T, c harness.Client, want Net) {
	t.Helper()
	harness.Eventually(t, time.Minute, "net of link "+k.Link, want.rounded(), func() Net {
		return harness.Get[Net](t, c, "/stats/summary?traffic=all&link="+k.Link).rounded()
	})
}

func (n Net) rounded() Net {
	revenue := map[string]float64{}
	for currency, amount := range n.Revenue {
		if amount = math.Round(amount*1e4) / 1e4; amount != 0 {
			revenue[currency] = amount
		}
	}
	return Net{n.Conversions, revenue}
}

// Euros returns a Net in one currency.
func Euros(conversions int64, amount float64) Net {
	return Net{conversions, map[string]float64{"EUR": amount}}
}
