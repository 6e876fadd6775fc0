package scheduled

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/explain"
	"github.com/hoptrail/hoptrail/internal/fault"
)

func TestAChangeIsWrittenSoThatItCannotMislead(t *testing.T) {
	for pair, want := range map[Pair]string{
		{1500, 1000}: "1,500 +50%", {0, 8}: "0 -100%", {7, 0}: "7 from 0", {0, 0}: "0 ±0%",
		{1004, 1000}: "1,004 +0.4%", {3, 1000}: "3 -99.7%", {5, -5}: "5 +10", {3000, 2}: "3,000 +149,900%",
		{10_003, 10_000}: "10,003 +3", {9_999, 10_000}: "9,999 -1", {3, 10_000}: "3 -9,997",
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

func TestASlowClickStoreLosesNoReport(t *testing.T) {
	for _, slow := range []error{fault.New(fault.Invalid, "query_too_slow", "Stopped."), fmt.Errorf("scan: %w", context.DeadlineExceeded)} {
		if problem := lasting(slow); problem != "" {
			t.Errorf("after %q the period is given up as %s", slow, problem)
		}
		var d Digest
		if err := d.setCause(clickstore.ByClicks, explain.Answer{}, slow); err != nil || !strings.Contains(d.letter("en").Text(), "took too long") {
			t.Errorf("an explanation that ends in %q gives %v and %q", slow, err, d.letter("en").Text())
		}
	}
	if problem := lasting(fault.BadField("domain", "No such domain.")); problem != ViewRefused {
		t.Errorf("a view that is refused has the problem %q", problem)
	}
}
