package shop

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// These tests cover the limits, and what takes hours or days to happen. The rest are in e2e/shopsuite.

var owner = account.Operator("test")

// install is a service with one Stripe integration, and a clock that the test moves.
type install struct {
	*testing.T
	*Service
	stripe inbox.Integration
	link   int64
	now    time.Time
}

func newInstall(t *testing.T) *install {
	t.Parallel()
	s := &install{T: t, now: time.Now().Truncate(time.Second)}
	links, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links"))
	s.must(err)
	t.Cleanup(func() { s.must(links.Close()) })
	clicks, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks"), duckdb.Options{Memory: 256 << 20, Threads: 1})
	s.must(err)
	t.Cleanup(func() { s.must(clicks.Close()) })

	l := &link.Link{Workspace: 1, Domain: 1, Slug: "tea"}
	s.must(links.InsertLinks(t.Context(), []*link.Link{l}, nil, link.Entry{Action: link.Created}))
	now := func() time.Time { return s.now }
	s.link, s.Service = l.ID, &Service{Store: links, Now: now, Conversions: &conversion.Service{Now: now, Ledger: conversion.Ledger{Store: links, Clicks: clicks}}}
	s.stripe, err = s.Create(t.Context(), owner, inbox.Stripe, "whsec_test")
	s.must(err)
	return s
}

func (s *install) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *install) click() string {
	return conversion.Signer{}.Sign(&click.Event{Workspace: 1, Link: s.link, ID: 1, Time: s.now})
}

func (s *install) receive(id, kind, fields string) {
	body := fmt.Sprintf(`{"id":"evt_%s","type":%q,"data":{"object":{"id":%[1]q,"currency":"eur","customer":"cus_1",%[3]s}}}`, id, kind, fields)
	signedAt := fmt.Sprint(s.now.Unix())
	header := http.Header{"Stripe-Signature": {"t=" + signedAt + ",v1=" + hex.EncodeToString(sign(s.stripe.Secret, []byte(signedAt+"."+body)))}}
	s.must(s.Receive(s.Context(), s.stripe.Token, header, strings.NewReader(body)))
}

func (s *install) invoice(id, reason string) {
	s.receive(id, "invoice.paid", fmt.Sprintf(`"amount_paid":500,"billing_reason":%q`, reason))
}

func (s *install) checkout(id string) {
	s.receive(id, "checkout.session.completed", fmt.Sprintf(`"amount_total":500,"payment_status":"paid","client_reference_id":%q`, s.click()))
}

// after lets time pass, runs the jobs, and checks the events, newest first.
func (s *install) after(pause time.Duration, want ...string) {
	s.Helper()
	s.now = s.now.Add(pause)
	s.must(s.tidy(s.Context(), s.now))
	s.must(s.applyDue(s.Context(), s.now))
	events, _, err := s.Events(s.Context(), owner, s.stripe.ID, inbox.Page{Limit: 10})
	s.must(err)
	var got []string
	for _, e := range events {
		got = append(got, strings.TrimSpace(fmt.Sprint(e.Reference, " ", e.Outcome, " ", e.Reason)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.Fatalf("events (-want +got):\n%s", diff)
	}
}

func TestAnOrderFromBeforeTheCustomersFirstClickIsNotCreditedToIt(t *testing.T) {
	s := newInstall(t)
	s.invoice("in_1", "subscription_cycle")
	s.after(7*day, "in_1 waiting unknown_customer")
	s.checkout("cs_2")
	s.after(0, "cs_2 counted", "in_1 ignored before_click")
}

func TestAFirstInvoiceWhoseCheckoutNeverComesIsCountedAfterAnHour(t *testing.T) {
	s := newInstall(t)
	s.checkout("cs_1")
	s.invoice("in_2", "subscription_create")
	s.after(59*time.Minute, "in_2 waiting awaits_checkout", "cs_1 counted")
	s.after(time.Minute, "in_2 counted", "cs_1 counted")
}

func TestARenewalIsCountedOnceTheShopsServerNamesItsCustomer(t *testing.T) {
	s := newInstall(t)
	clickID := s.click()
	s.invoice("in_1", "subscription_cycle")
	s.after(day, "in_1 waiting unknown_customer")
	_, _, err := s.Conversions.Record(t.Context(), owner, conversion.Request{ClickID: clickID, CustomerID: "cus_1", Name: "signup"})
	s.must(err)
	s.after(time.Minute, "in_1 counted")
}

func TestEventsAreKeptOnlyForTheirTime(t *testing.T) {
	s := newInstall(t)
	s.checkout("cs_1")
	s.receive("re_2", "refund.created", `"amount":100,"payment_intent":"pi_unknown"`)
	s.receive("cus_1", "customer.created", `"name":"Buyer"`)
	s.after(30*day, "ignored unused_type", "re_2 waiting unknown_sale", "cs_1 counted")
	s.after(time.Minute, "cs_1 counted")
	s.after(370 * day)
}

func TestPastTheirCountTheOldestEventsOfThatOutcomeGo(t *testing.T) {
	s := newInstall(t)
	s.checkout("cs_0")
	for _, id := range []string{"re_1", "re_2", "re_3"} {
		s.receive(id, "refund.created", `"amount":100,"payment_intent":"pi_unknown"`)
	}
	s.must(s.applyDue(t.Context(), s.now))
	s.must(s.Store.TrimShopEvents(t.Context(), []inbox.Outcome{inbox.Waiting}, time.Time{}, 2))
	s.after(0, "re_3 waiting unknown_sale", "re_2 waiting unknown_sale", "cs_0 counted")
}

func TestAWorkspaceHasALimitOfIntegrations(t *testing.T) {
	s := newInstall(t)
	for n := 2; n <= MaxIntegrations+1; n++ {
		if _, err := s.Create(t.Context(), owner, inbox.Shopify, ""); (err == nil) != (n <= MaxIntegrations) {
			t.Fatalf("integration %d: %v", n, err)
		}
	}
}

// knowsNoCustomer checks that no table has the customer, since erasing finds nothing.
func (s *install) knowsNoCustomer() {
	s.Helper()
	if err := s.Conversions.EraseCustomer(s.Context(), owner, "cus_1"); fault.KindOf(err) != fault.NotFound {
		s.Fatalf("the erased customer is back, and erasing them again gives %v", err)
	}
}

func TestALateEventOfASaleDoesNotBringItsErasedCustomerBack(t *testing.T) {
	s := newInstall(t)
	s.receive("cs_1", "checkout.session.completed", fmt.Sprintf(`"amount_total":500,"invoice":"in_1","client_reference_id":%q`, s.click()))
	s.after(0, "in_1 counted")
	s.must(s.Conversions.EraseCustomer(t.Context(), owner, "cus_1"))
	s.invoice("in_1", "subscription_create")
	s.after(0, "in_1 repeat", "in_1 counted")
	s.knowsNoCustomer()
}

func TestACustomerWhoIsErasedWhileTheirSaleStandsInLineStaysErased(t *testing.T) {
	s := newInstall(t)
	s.checkout("cs_1")
	due, err := s.Store.DueShopEvents(t.Context(), s.now, eventsAtOnce)
	s.must(err)
	s.must(s.Conversions.EraseCustomer(t.Context(), owner, "cus_1"))
	_, _, err = s.apply(t.Context(), due[0], s.now)
	s.must(err)
	s.after(0, "cs_1 counted")
	s.knowsNoCustomer()
}

func TestAFurtherEventOfADeletedRefundSaysThatItWasDeleted(t *testing.T) {
	s := newInstall(t)
	s.receive("cs_1", "checkout.session.completed", fmt.Sprintf(`"amount_total":500,"payment_intent":"pi_1","client_reference_id":%q`, s.click()))
	// The second id takes the place of the first, so that two events tell of one refund.
	const refund = `"id":"re_1","amount":100,"payment_intent":"pi_1"`
	s.receive("created", "refund.created", refund)
	s.after(0, "re_1 counted", "pi_1 counted")
	s.must(s.Conversions.Delete(t.Context(), owner, conversion.ID(purchase, "re_1")))
	s.receive("updated", "refund.updated", refund)
	s.after(0, "re_1 ignored deleted", "re_1 ignored deleted", "pi_1 counted")
}

func TestTheEventsOfADeletedSaleSaySoAndItsRefundStaysCounted(t *testing.T) {
	s := newInstall(t)
	sale := fmt.Sprintf(`"amount_total":500,"payment_intent":"pi_1","client_reference_id":%q`, s.click())
	s.receive("cs_1", "checkout.session.completed", sale)
	s.receive("cs_2", "checkout.session.async_payment_succeeded", sale)
	s.receive("re_1", "refund.created", `"amount":100,"payment_intent":"pi_1"`)
	s.after(0, "re_1 counted", "pi_1 repeat", "pi_1 counted")
	s.must(s.Conversions.Delete(t.Context(), owner, conversion.ID(purchase, "pi_1")))
	s.after(0, "re_1 counted", "pi_1 ignored deleted", "pi_1 ignored deleted")
	s.must(s.Conversions.Delete(t.Context(), owner, conversion.ID(purchase, "re_1")))
	s.after(0, "re_1 ignored deleted", "pi_1 ignored deleted", "pi_1 ignored deleted")
}
