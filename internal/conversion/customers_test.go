package conversion

import (
	"errors"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// by is a sale or a refund of a customer. Without a click, it has the customer's id alone.
func by(customer string, e *click.Event, order string, euros float64) Request {
	r := Request{CustomerID: customer, Name: "sale", ExternalID: order, Amount: &euros, Currency: "EUR"}
	if e != nil {
		r.ClickID = Signer{}.Sign(e)
	}
	return r
}

// refused returns the code with which a request is refused.
func (s *shop) refused(r Request) string {
	_, _, err := s.services[0].Record(s.Context(), editor, r)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code
	}
	must(s.T, err)
	return "accepted"
}

// earned returns the conversions, the clicks that converted and the euros of a click's link.
func (s *shop) earned(e *click.Event) [3]int64 {
	s.Helper()
	q := clickstore.Query{Workspace: 1, From: time.Unix(0, 0), To: time.Now().Add(day), Links: []clickstore.LinkSet{{IDs: []int64{e.Link}}}}
	totals, err := s.clicks.Totals(s.Context(), q)
	must(s.T, err)
	return [3]int64{totals.Conversions, totals.Converted, totals.Revenue["EUR"] / Scale}
}

func TestARefundLowersRevenueAndIsNoConversion(t *testing.T) {
	eachSize(t, func(s *shop) {
		e := s.click("a", time.Hour)
		s.equal("a refund before its sale, twice", []int{s.report(0, sale(e, "r1", -30)), s.report(1, sale(e, "r1", -30))}, []int{201, 200})
		s.equal("the refund alone", s.earned(e), [3]int64{0, 0, -30})
		s.equal("the sale", s.report(0, sale(e, "1", 100)), 201)
		second := by("", nil, "r2", -25)
		second.RefundOf = ID("sale", "1")
		s.equal("a refund that names its sale", s.report(1, second), 201)
		s.equal("the net", s.earned(e), [3]int64{1, 1, 45})

		second.ExternalID, second.RefundOf = "r3", ID("sale", "2")
		s.equal("refusals", []string{s.refused(second), s.refused(sale(e, "1", -100)), s.refused(sale(e, "r4", -0.00001)), s.refused(sale(e, "r4", -1e11))},
			[]string{"invalid_refund_of", "external_id_taken", "invalid_amount", "invalid_amount"})
	})
}

func TestACustomerStaysWithTheClickOfTheirFirstConversion(t *testing.T) {
	eachSize(t, func(s *shop) {
		first, later := s.click("first", 900*day), s.click("later", time.Hour)
		s.equal("nobody, and a stranger", []string{s.refused(by("", nil, "0", 1)), s.refused(by("ada", nil, "0", 1))}, []string{"invalid_click_id", "invalid_customer_id"})
		for i, r := range []Request{
			by("ada", later, "early refund", -1), by("ada", first, "1", 10), by("ada", later, "2", 200), by("ada", nil, "renewal", 30), by("ada", nil, "refund", -5),
		} {
			s.equal(r.ExternalID, []int{s.report(i%2, r), s.report(0, r)}, []int{201, 200})
		}
		s.equal("the first click", s.earned(first), [3]int64{2, 1, 35})
		s.equal("the later click", s.earned(later), [3]int64{1, 1, 199})
		s.equal("another spelling", s.refused(by("Ada", nil, "3", 1)), "invalid_customer_id")
		s.equal("another's order", s.refused(by("bo", nil, "renewal", 30)), "external_id_taken")

		must(s.T, s.links.SetRetentionDays(s.Context(), 30))
		s.equal("past retention", s.refused(by("ada", nil, "3", 1)), "invalid_customer_id")
		s.equal("bound anew", []int{s.report(0, by("ada", later, "3", 1)), s.report(1, by("ada", nil, "4", 1))}, []int{201, 201})
		_, err := s.links.PurgeLinks(s.Context(), 1, []int64{later.Link}, time.Now())
		must(s.T, err)
		s.equal("after a purge", s.refused(by("ada", nil, "5", 1)), "invalid_customer_id")
	})
}

func TestAKeyForConversionsLearnsNoCustomer(t *testing.T) {
	eachSize(t, func(s *shop) {
		e, key := s.click("a", time.Hour), account.Actor{Workspace: 1, ConversionsOnly: true}
		s.equal("the sale", s.report(0, by("ada", e, "1", 10)), 201)
		refund := by("", nil, "r1", -1)
		refund.RefundOf = ID("sale", "1")
		for _, r := range []Request{by("", e, "1", 10), refund, by("ada", nil, "2", 5)} {
			answer, _, err := s.services[0].Record(s.Context(), key, r)
			must(s.T, err)
			s.equal("the customer in the answer to "+r.ExternalID, answer.Customer, r.CustomerID)
		}
		ids, err := s.links.CustomerConversions(s.Context(), 1, "ada")
		must(s.T, err)
		s.equal("the customer's entries", len(ids), 3)
	})
}
