package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheDemoHasRenewalsRefundsAndCustomers(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	harness.Succeeds(t, "conversions", nil, "demo", "--data", p.Data, "--clicks", "10000")
	harness.Must(t, p.Start())
	type entry struct {
		Name     string
		Amount   float64
		Customer string `json:"customer_id"`
	}
	var renewals, refunds, customers bool
	for _, c := range harness.Get[harness.List[entry]](t, p.Client, "/conversions?limit=1000").Items {
		renewals, refunds, customers = renewals || c.Name == "renewal", refunds || c.Amount < 0, customers || c.Customer != ""
	}
	harness.Equal(t, "renewals, refunds and customers", []bool{renewals, refunds, customers}, []bool{true, true, true})
}
