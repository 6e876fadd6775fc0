package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// namedEntries is how many of the last conversions get a customer. Each costs a write to the link store.
const namedEntries = 200

// history returns a conversion with what came before and after it. A buyer has signed up first, one in four renews after a
// month, and one in ten gets half of the price back.
func history(c clickstore.Conversion, now time.Time) []clickstore.Conversion {
	all := []clickstore.Conversion{c}
	if c.Amount == 0 {
		return all
	}
	add := func(name, kind string, at time.Time, amount int64) {
		next := c
		next.Name, next.ExternalID, next.Time, next.Amount = name, c.ExternalID+"-"+kind, at, amount
		if next.ID = conversion.ID(next.Name, next.ExternalID); amount == 0 {
			next.Currency = ""
		}
		if !at.After(now) {
			all = append(all, next)
		}
	}
	add("sign-up", "account", c.ClickTime, 0)
	switch {
	case c.ID%4 == 0:
		add("renewal", "renewal", c.Time.AddDate(0, 1, 0), c.Amount)
	case c.ID%10 == 1:
		add(c.Name, "refund", c.Time.AddDate(0, 0, 2), -c.Amount/2)
	}
	return all
}

// nameCustomers enters conversions in the ledger, with one customer for each click.
func nameCustomers(ctx context.Context, ledger conversion.Store, conversions []clickstore.Conversion) error {
	for _, c := range conversions {
		entry := record.Entry{Conversion: c, Customer: fmt.Sprintf("sample-%x", c.ClickID>>32)}
		if _, _, err := ledger.EnterConversion(ctx, entry, retention.Horizon{}); err != nil {
			return err
		}
	}
	return nil
}
