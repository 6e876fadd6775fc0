package shop

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

// maxTransactions bounds the events that one refund becomes. It has one for each means of payment.
const maxTransactions = 100

func verifyShopify(secret string, header http.Header, body []byte, _ time.Time) error {
	got, err := base64.StdEncoding.DecodeString(header.Get("X-Shopify-Hmac-Sha256"))
	if err != nil || !hmac.Equal(got, sign(secret, body)) {
		return badSignature("The X-Shopify-Hmac-Sha256 header does not match this integration's signing secret.")
	}
	return nil
}

// translateShopify takes its keys from the body, since Shopify signs no header.
func translateShopify(header http.Header, body []byte) ([]inbox.Event, error) {
	switch topic := header.Get("X-Shopify-Topic"); topic {
	case "orders/paid":
		return shopifyOrder(topic, body)
	case "refunds/create":
		return shopifyRefund(topic, body)
	case "order_transactions/create":
		var t shopifyTransaction
		if err := decode(body, &t); err != nil {
			return nil, err
		}
		e, err := t.event(topic, t.OrderID, t.ID.String())
		return []inbox.Event{e}, err
	case "":
		return nil, errors.New("it has no X-Shopify-Topic header")
	default:
		return []inbox.Event{{Key: fmt.Sprintf("%s:%x", topic, sha256.Sum256(body)), Type: topic, Verdict: ignored(inbox.UnusedType)}}, nil
	}
}

// shopifyMoney holds its amount as text or as a number.
type shopifyMoney struct {
	Amount   json.Number
	Currency string `json:"currency_code"`
}

func (m shopifyMoney) money() (inbox.Money, error) {
	amount, err := m.Amount.Float64()
	if units := math.Round(amount * conversion.Scale); err == nil && units >= 0 && units <= maxUnits && m.Currency != "" {
		return inbox.Money{Units: int64(units), Currency: strings.ToUpper(m.Currency)}, nil
	}
	return inbox.Money{}, errAmount
}

func shopifyOrder(topic string, body []byte) ([]inbox.Event, error) {
	var order struct {
		ID          json.Number
		Test        bool
		Customer    struct{ ID json.Number }
		LandingSite string `json:"landing_site"`
		Attributes  []struct {
			Name  string
			Value any
		} `json:"note_attributes"`
		Total struct {
			Shop        shopifyMoney `json:"shop_money"`
			Presentment shopifyMoney `json:"presentment_money"`
		} `json:"total_price_set"`
	}
	if err := decode(body, &order); err != nil {
		return nil, err
	}
	id := order.ID.String()
	if id == "" {
		return nil, errors.New("the order has no id")
	}
	e := inbox.Event{Key: topic + ":" + id, Type: topic, Action: inbox.Sell, Name: purchase, Reference: id, Sale: id, Customer: order.Customer.ID.String(), Test: order.Test}
	for _, attribute := range order.Attributes {
		if value, isText := attribute.Value.(string); isText && attribute.Name == conversion.Parameter {
			e.Clues = append(e.Clues, value)
		}
	}
	// The first page of the visit serves a shop without the script, and a "Buy it now" button, which skips the cart.
	_, query, _ := strings.Cut(order.LandingSite, "?")
	query, _, _ = strings.Cut(query, "#")
	landing, _ := url.ParseQuery(query) // inbox.Shopify may cut the address short, and the pairs before the cut still count.
	e.Clues = append(e.Clues, landing[conversion.Parameter]...)

	var err error
	if e.Amount, err = order.Total.Shop.money(); err == nil && order.Total.Presentment.Currency != "" {
		e.Charged, err = order.Total.Presentment.money()
	}
	return []inbox.Event{e}, err
}

// shopifyRefund goes by the transactions, which are the money that moved. A refund's lines only say what was returned.
func shopifyRefund(topic string, body []byte) ([]inbox.Event, error) {
	var refund struct {
		ID           json.Number
		OrderID      json.Number `json:"order_id"`
		Transactions []shopifyTransaction
	}
	if err := decode(body, &refund); err != nil {
		return nil, err
	}
	switch count := len(refund.Transactions); {
	case refund.ID == "":
		return nil, errors.New("the refund has no id")
	case count > maxTransactions:
		return nil, fmt.Errorf("the refund has more than %d transactions", maxTransactions)
	case count == 0:
		return []inbox.Event{{Key: topic + ":" + refund.ID.String(), Type: topic, Reference: refund.OrderID.String(), Verdict: ignored(inbox.NoMoney)}}, nil
	}
	events := make([]inbox.Event, len(refund.Transactions))
	for n, t := range refund.Transactions {
		var err error
		if events[n], err = t.event(topic, refund.OrderID, cmp.Or(t.ID.String(), fmt.Sprint(refund.ID, "-", n))); err != nil {
			return nil, err
		}
	}
	return events, nil
}

type shopifyTransaction struct {
	ID                     json.Number
	OrderID                json.Number `json:"order_id"`
	Kind, Status, Currency string
	Amount                 json.Number
	Test                   bool
}

// event counts a pending refund, since Shopify Payments creates most refunds as pending.
func (t shopifyTransaction) event(topic string, order json.Number, id string) (e inbox.Event, err error) {
	if order == "" || id == "" {
		return e, errors.New("a transaction has no id or no order")
	}
	e = inbox.Event{Key: topic + ":" + id + ":" + t.Status, Type: topic, Action: inbox.Refund, Reference: "refund-" + id, Sale: order.String(), Test: t.Test}
	if t.Kind != "refund" {
		e.Reference = e.Sale
		ignore(&e, inbox.UnusedType)
		return e, nil
	}
	if t.Status == "failure" || t.Status == "error" {
		e.Action = inbox.Unrefund
	}
	e.Amount, err = shopifyMoney{t.Amount, t.Currency}.money()
	e.Amount.Units *= -1
	return e, err
}
