package shop

import (
	"cmp"
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

// stripeTolerance is how far a signature's time may be from this machine's. Stripe signs each delivery anew.
const stripeTolerance = 5 * time.Minute

// These are Stripe's lists, which differ from ISO 4217: it words ISK and UGX in hundredths.
var (
	stripeWholeUnits  = strings.Fields("BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF")
	stripeThousandths = strings.Fields("BHD JOD KWD OMR TND")
)

func verifyStripe(secret string, header http.Header, body []byte, now time.Time) error {
	var signedAt string
	var signatures [][]byte
	for part := range strings.SplitSeq(header.Get("Stripe-Signature"), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(part), "="); name {
		case "t":
			signedAt = value
		case "v1":
			// There are two while a secret is being rolled.
			if signature, err := hex.DecodeString(value); err == nil {
				signatures = append(signatures, signature)
			}
		}
	}
	want := sign(secret, []byte(signedAt+"."), body)
	if !slices.ContainsFunc(signatures, func(got []byte) bool { return hmac.Equal(got, want) }) {
		return badSignature("The Stripe-Signature header does not match this integration's signing secret.")
	}
	if seconds, err := strconv.ParseInt(signedAt, 10, 64); err != nil || now.Sub(time.Unix(seconds, 0)).Abs() > stripeTolerance {
		return badSignature("The signature's time is more than 5 minutes from this server's clock.")
	}
	return nil
}

// stripeID is a field that holds an object's id, or the expanded object.
type stripeID string

func (id *stripeID) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return json.Unmarshal(text, (*string)(id))
	}
	return json.Unmarshal(text, &struct{ ID *string }{(*string)(id)})
}

// stripeObject has the fields that are read of a checkout session, an invoice, an invoice's payment and a refund.
type stripeObject struct {
	ID            string
	Currency      string
	Customer      stripeID
	Invoice       stripeID
	Charge        stripeID
	PaymentIntent stripeID `json:"payment_intent"`
	Metadata      struct {
		ClickID string `json:"hop_id"`
	}

	Mode              string
	PaymentStatus     string `json:"payment_status"`
	ClientReferenceID string `json:"client_reference_id"`
	AmountTotal       *int64 `json:"amount_total"`

	BillingReason string `json:"billing_reason"`
	AmountPaid    *int64 `json:"amount_paid"`

	Payment struct {
		Charge        stripeID
		PaymentIntent stripeID `json:"payment_intent"`
	}

	Status string
	Amount *int64
}

var stripeReaders = map[string]func(stripeObject, *inbox.Event) error{
	"checkout.session.completed":               stripeObject.checkout,
	"checkout.session.async_payment_succeeded": stripeObject.checkout,
	"invoice.paid":                             stripeObject.invoice,
	"invoice.payment_succeeded":                stripeObject.invoice,
	"invoice_payment.paid":                     stripeObject.invoicePayment,
	"refund.created":                           stripeObject.refund,
	"refund.updated":                           stripeObject.refund,
	"refund.failed":                            stripeObject.refund,
	"charge.refund.updated":                    stripeObject.refund,
}

func translateStripe(_ http.Header, body []byte) ([]inbox.Event, error) {
	var sent struct {
		ID, Type string
		Livemode *bool
		Data     struct{ Object json.RawMessage }
	}
	if err := decode(body, &sent); err != nil {
		return nil, err
	}
	if sent.ID == "" || sent.Type == "" {
		return nil, errors.New("it has no id or no type")
	}
	e := inbox.Event{Key: sent.ID, Type: sent.Type, Test: sent.Livemode != nil && !*sent.Livemode}
	switch read := stripeReaders[sent.Type]; {
	case read != nil:
		var object stripeObject
		if err := decode(sent.Data.Object, &object); err != nil {
			return nil, err
		}
		if object.ID == "" {
			return nil, errors.New("its object has no id")
		}
		if err := read(object, &e); err != nil {
			return nil, err
		}
	case sent.Type == "charge.refunded":
		ignore(&e, inbox.RepeatsRefunds)
	case sent.Type == "checkout.session.async_payment_failed":
		ignore(&e, inbox.Unpaid)
	default:
		ignore(&e, inbox.UnusedType)
	}
	return []inbox.Event{e}, nil
}

func isCheckout(e inbox.Event) bool { return strings.HasPrefix(e.Type, "checkout.") }

func isFirstInvoice(e inbox.Event) bool {
	return strings.HasPrefix(e.Type, "invoice.") && e.Name == purchase
}

// checkout names the sale by its invoice if it has one, since invoice.paid tells of the same money.
func (o stripeObject) checkout(e *inbox.Event) (err error) {
	e.Action, e.Name, e.Customer, e.Clues = inbox.Sell, purchase, string(o.Customer), []string{o.ClientReferenceID, o.Metadata.ClickID}
	e.Payment, e.Reference = string(o.PaymentIntent), cmp.Or(string(o.Invoice), string(o.PaymentIntent), o.ID)
	if free := o.PaymentStatus == "no_payment_required" || (o.AmountTotal != nil && *o.AmountTotal == 0); free && o.Mode != "payment" {
		// Nothing is paid yet, but this is the only event that has both the click and the customer.
		e.Name, e.Reference, e.Sale = trial, o.ID, o.ID
		return nil
	}
	e.Sale = e.Reference
	if o.PaymentStatus == "unpaid" {
		ignore(e, inbox.Unpaid)
	}
	e.Amount, err = stripeMoney(o.AmountTotal, o.Currency)
	return err
}

// invoice has its payment only in API versions before 2025-03-31. Later ones send invoice_payment.paid.
func (o stripeObject) invoice(e *inbox.Event) (err error) {
	e.Action, e.Name, e.Customer, e.Clues = inbox.Sell, purchase, string(o.Customer), []string{o.Metadata.ClickID}
	e.Reference, e.Sale, e.Payment = o.ID, o.ID, string(cmp.Or(o.PaymentIntent, o.Charge))
	// A checkout makes an invoice for one of these two reasons.
	if o.BillingReason != "subscription_create" && o.BillingReason != "manual" {
		e.Name = renewal
	}
	if e.Amount, err = stripeMoney(o.AmountPaid, o.Currency); e.Amount.Units == 0 {
		ignore(e, inbox.NoMoney)
	}
	return err
}

func (o stripeObject) invoicePayment(e *inbox.Event) error {
	e.Action, e.Reference, e.Sale, e.Payment = inbox.Tie, string(o.Invoice), string(o.Invoice), string(cmp.Or(o.Payment.PaymentIntent, o.Payment.Charge))
	if e.Sale == "" {
		return errors.New("it names no invoice")
	}
	return nil
}

// refund counts a pending refund, as Stripe's balance does. Even one that has succeeded can still fail.
func (o stripeObject) refund(e *inbox.Event) (err error) {
	e.Action, e.Reference, e.Payment = inbox.Refund, o.ID, string(cmp.Or(o.PaymentIntent, o.Charge))
	if e.Payment == "" {
		return errors.New("it names no payment")
	}
	switch {
	case o.Status == "failed" || o.Status == "canceled" || e.Type == "refund.failed":
		e.Action = inbox.Unrefund
	case o.Status == "requires_action":
		ignore(e, inbox.Unpaid)
	}
	e.Amount, err = stripeMoney(o.Amount, o.Currency)
	e.Amount.Units *= -1
	return err
}

func stripeMoney(amount *int64, currency string) (inbox.Money, error) {
	if amount == nil || *amount < 0 || *amount > maxUnits || currency == "" {
		return inbox.Money{}, errAmount
	}
	currency, parts := strings.ToUpper(currency), int64(100)
	switch {
	case slices.Contains(stripeWholeUnits, currency):
		parts = 1
	case slices.Contains(stripeThousandths, currency):
		parts = 1000
	}
	return inbox.Money{Units: *amount * (conversion.Scale / parts), Currency: currency}, nil
}
