package conversion

import (
	"bytes"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
)

func TestADeletedConversionStaysDeleted(t *testing.T) {
	eachSize(t, func(s *shop) {
		ctx, e, right := s.Context(), s.click("a", time.Hour), s.click("b", time.Hour)
		s.storeBeforeTheLedger(sale(e, "old", 100))
		s.dieBetweenTheStores(sale(e, "not yet copied", 200))
		wrong, _, err := s.services[0].Record(ctx, editor, by("ada", e, "wrong", 400))
		must(s.T, err)
		s.equal("the sale that stays", s.report(0, sale(e, "kept", 1)), 201)
		for _, order := range []string{"old", "not yet copied", "wrong"} {
			must(s.T, s.services[1].Delete(ctx, editor, ID("sale", order)))
			s.equal(order, s.refused(sale(e, order, 100)), "conversion_deleted")
		}
		s.equal("euros", s.euros(), int64(1))

		// A copy that was under way lands after the deletion.
		s.catchUp()
		must(s.T, s.clicks.AddConversions(ctx, []clickstore.Conversion{wrong.Conversion}))
		must(s.T, s.services[0].Ledger.Job().Run(ctx, time.Now().Add(time.Hour)))
		s.equal("waiting, and euros", []int64{int64(s.catchUp()), s.euros()}, []int64{0, 1})

		s.equal("the customer is bound anew", []int{s.report(0, by("ada", right, "right", 40)), s.report(1, by("ada", nil, "renewal", 2))}, []int{201, 201})
		s.equal("their click", s.earned(right), [3]int64{2, 1, 42})
	})
}

func TestCustomersDeletionsAndRatesOutlastARestore(t *testing.T) {
	eachSize(t, func(s *shop) {
		ctx, e := s.Context(), s.click("a", time.Hour)
		for _, r := range []Request{by("客户", e, "1", 10), by("erased", e, "2", 20), by("客户", nil, "3", -3), sale(e, "wrong", 400)} {
			s.equal(r.ExternalID, s.report(0, r), 201)
		}
		must(s.T, s.services[0].Delete(ctx, editor, ID("sale", "wrong")))
		must(s.T, s.services[0].EraseCustomer(ctx, editor, "erased"))
		must(s.T, s.links.ChangeCurrency(ctx, 1, currency.Change{Currency: new("USD"), Rates: map[string]float64{"EUR": 1.1}}))
		var archive bytes.Buffer
		must(s.T, backup.Source{Links: s.links, Clicks: s.clicks}.Write(ctx, &archive))

		restored := newShop(s.T, s.open)
		summary, err := backup.Verify(ctx, bytes.NewReader(archive.Bytes()))
		must(s.T, err)
		must(s.T, backup.Target{Links: restored.links, Clicks: restored.clicks}.Restore(ctx, &archive, summary))
		s.equal("answers", []string{restored.refused(by("客户", nil, "4", 1)), restored.refused(by("erased", nil, "5", 1)), restored.refused(sale(e, "wrong", 400))},
			[]string{"accepted", "invalid_customer_id", "conversion_deleted"})
		s.equal("euros", restored.euros(), int64(28))
		settings, _, err := restored.links.Currency(ctx, 1)
		must(s.T, err)
		s.equal("rates", settings, currency.Settings{Currency: "USD", Typed: map[string]float64{"EUR": 1.1}, Source: currency.Typed})
	})
}
