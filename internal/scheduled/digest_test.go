package scheduled

import (
	"fmt"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
)

func TestAChangeIsWrittenSoThatItCannotMislead(t *testing.T) {
	for pair, want := range map[Pair]string{
		{1500, 1000}: "1,500 +50%", {0, 8}: "0 -100%", {7, 0}: "7 from 0", {0, 0}: "0 ±0%",
		{1004, 1000}: "1,004 +0.4%", {3, 1000}: "3 -99.7%", {5, -5}: "5 +10", {3000, 2}: "3,000 +149,900%",
	} {
		if row := pair.row("", "", "en"); row.Value+" "+row.Note != want {
			t.Errorf("%v is %q, want %q", pair, row, want)
		}
	}
}

func TestRevenueIsAddedUpOnlyWithEveryRate(t *testing.T) {
	now := clickstore.Counts{Conversions: 2, Revenue: map[string]int64{"EUR": 10 * currency.Scale, "USD": 20 * currency.Scale}}
	before := clickstore.Counts{Conversions: 1, Revenue: map[string]int64{"EUR": 4 * currency.Scale}}
	for want, rates := range map[string]currency.Rates{
		"revenue [{revenue EUR {28 4}}]":                          {Currency: "EUR", Of: map[string]float64{"USD": 0.9}},
		"conversions [{revenue EUR {10 4}} {revenue USD {20 0}}]": {Currency: "EUR"},
	} {
		d := Digest{Metric: clickstore.ByRevenue}
		d.addTotals(now, before, rates)
		if got := fmt.Sprint(d.Metric, " ", d.Totals[3:]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
