// Package currency turns revenue in several currencies into one number, at the rates of a workspace.
package currency

import (
	"math/big"
	"slices"
	"strconv"
)

// Scale is how many stored units make one of a currency.
const Scale = 10_000

// Rates say what other currencies are worth in a workspace's own. The zero value is a workspace that has none.
type Rates struct {
	Currency string
	// Of holds the worth of one unit of each other currency. A rate is used as the decimal number that it prints as.
	Of map[string]float64
}

// worth returns stored units of a currency as units of the workspace's, or false without a rate.
func (r Rates) worth(code string, units int64) (*big.Rat, bool) {
	amount := big.NewRat(units, Scale)
	if code == r.Currency {
		return amount, true
	}
	rate, known := r.Of[code]
	if !known {
		return amount, false
	}
	return amount.Mul(amount, decimal(rate)), true
}

// decimal returns 9/10 for 0.9, and not the nearest binary fraction.
func decimal(number float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', -1, 64)) // Rates are finite.
	return exact
}

// pools adds up as much of some revenue as the rates allow: one sum for the workspace's currency and all that have a
// rate, and one for each that has none. A currency whose sales and refunds cancel out needs no rate.
func (r Rates) pools(revenue map[string]int64) map[string]*big.Rat {
	pools := map[string]*big.Rat{}
	for code, units := range revenue {
		if units == 0 {
			continue
		}
		amount, converted := r.worth(code, units)
		if converted {
			code = r.Currency
		}
		addTo(pools, code, amount)
	}
	return pools
}

func addTo(pools map[string]*big.Rat, code string, amount *big.Rat) {
	if pools[code] == nil {
		pools[code] = new(big.Rat)
	}
	pools[code].Add(pools[code], amount)
}

// Total returns revenue in the workspace's currency, rounded once to four decimals. It is nil if the workspace has no
// currency, or if the currencies in missing have no rate.
func (r Rates) Total(revenue map[string]int64) (total *float64, missing []string) {
	if r.Currency == "" {
		return nil, nil
	}
	sum := new(big.Rat)
	for code, amount := range r.pools(revenue) {
		if code == r.Currency {
			sum = amount
		} else {
			missing = append(missing, code)
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		return nil, missing
	}
	sum.SetString(sum.FloatString(4))
	rounded, _ := sum.Float64()
	return &rounded, nil
}

// Standings returns a number to rank each of several revenues by. With every rate known, the order is that of their
// totals. Amounts without a rate cannot be compared, so a revenue stands by the greatest share that it has of any one
// currency. The best earners of each currency then come first, and no rate is guessed.
func (r Rates) Standings(revenues []map[string]int64) []*big.Rat {
	each, whole := make([]map[string]*big.Rat, len(revenues)), map[string]*big.Rat{}
	for i, revenue := range revenues {
		each[i] = r.pools(revenue)
		for code, amount := range each[i] {
			addTo(whole, code, new(big.Rat).Abs(amount))
		}
	}
	standings := make([]*big.Rat, len(revenues))
	for i, pools := range each {
		standings[i] = new(big.Rat)
		for code, amount := range pools {
			if amount.Sign() == 0 {
				continue
			}
			if share := amount.Quo(amount, whole[code]); standings[i].Sign() == 0 || share.Cmp(standings[i]) > 0 {
				standings[i] = share
			}
		}
	}
	return standings
}
