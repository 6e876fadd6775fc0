package stats

import (
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
)

func TestRevenueRanksByTheChangeOfItsTotal(t *testing.T) {
	row := func(value string, now, before map[string]int64) Row {
		return Row{Value: value, Counts: clickstore.Counts{Revenue: now}, Compared: &clickstore.Counts{Revenue: before}}
	}
	// At two dollars to the euro, they moved by 0, +30, -40 and -50.
	rows := []Row{
		row("a", map[string]int64{"EUR": 500}, map[string]int64{"USD": 1000}),
		row("b", map[string]int64{"USD": 60}, nil),
		row("c", nil, map[string]int64{"EUR": 40}),
		row("d", map[string]int64{"EUR": -20}, map[string]int64{"EUR": 30}),
	}
	rankByChange(rows, clickstore.ByRevenue, currency.Rates{Currency: "EUR", Of: map[string]float64{"USD": 0.5}})
	if got := rows[0].Value + rows[1].Value + rows[2].Value + rows[3].Value; got != "dcba" {
		t.Errorf("got %s", got)
	}
}
