package currency

import (
	"fmt"
	"slices"
	"testing"
)

type revenue = map[string]int64

var euros = Rates{Currency: "EUR", Of: map[string]float64{"USD": 0.9, "GBP": 1.15, "JPY": 0.00005}}

func TestATotalIsExactOrMissing(t *testing.T) {
	for _, c := range []struct {
		name    string
		rates   Rates
		revenue revenue
		want    string
	}{
		{"$140 and €36", euros, revenue{"USD": 140 * Scale, "EUR": 36 * Scale}, "162 []"},
		{"what floats get wrong", euros, revenue{"GBP": 100 * Scale}, "115 []"},
		{"half a unit rounds away from zero", euros, revenue{"JPY": -3 * Scale}, "-0.0002 []"},
		{"nothing", euros, nil, "0 []"},
		{"two missing rates", euros, revenue{"EUR": 1, "CNY": 1, "CHF": -1}, "none [CHF CNY]"},
		{"a full refund needs no rate", euros, revenue{"EUR": Scale, "CNY": 0}, "1 []"},
		{"no currency", Rates{}, revenue{"EUR": Scale}, "none []"},
	} {
		total, missing := c.rates.Total(c.revenue)
		got := fmt.Sprint("none ", missing)
		if total != nil {
			got = fmt.Sprint(*total, missing)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTheBestEarnersComeFirstWithOrWithoutRates(t *testing.T) {
	revenues := []revenue{{"EUR": 18}, {"EUR": -5}, nil, {"USD": 19}, {"EUR": 9000}, {"USD": 30}}
	for name, c := range map[string]struct {
		rates Rates
		want  []int
	}{
		// €9,000, €27, €18, €17.10, nothing, and a loss.
		"with rates": {euros, []int{4, 5, 0, 3, 2, 1}},
		// 99.7% of the euros, 61% and 39% of the dollars, and 0.2% of the euros.
		"with no currency": {Rates{}, []int{4, 5, 3, 0, 2, 1}},
	} {
		standings, order := c.rates.Standings(revenues), []int{0, 1, 2, 3, 4, 5}
		slices.SortFunc(order, func(a, b int) int { return standings[b].Cmp(standings[a]) })
		if !slices.Equal(order, c.want) {
			t.Errorf("%s: got %v, want %v", name, order, c.want)
		}
	}
}
