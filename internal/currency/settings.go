package currency

import (
	"maps"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Source is where a workspace's rates come from.
type Source string

// The sources.
const (
	Typed Source = "manual"
	ECB   Source = "ecb"
)

const (
	maxRates = 200
	// No currency is worth a billion of another, so a rate outside these is a slip of the hand.
	minRate, maxRate = 1e-9, 1e9
)

// Settings are what an owner has chosen.
type Settings struct {
	// Currency is empty until one is chosen.
	Currency string
	Typed    map[string]float64
	Source   Source
}

// Reference is one day's euro rates of the European Central Bank. The zero value is none.
type Reference struct {
	Date      string             `json:"date"`
	FetchedAt time.Time          `json:"fetched_at"`
	PerEuro   map[string]float64 `json:"per_euro"`
}

// Rates returns the rates in use. With the bank as the source, typed rates serve for the currencies that it lacks.
func (s Settings) Rates(bank Reference) Rates {
	rates := Rates{Currency: s.Currency, Of: map[string]float64{}}
	maps.Copy(rates.Of, s.Typed)
	own, listed := bank.PerEuro[s.Currency]
	if s.Source != ECB || !listed {
		return rates
	}
	for code, other := range bank.PerEuro {
		if code != s.Currency {
			// The rate is rounded before it is used, so that the one on the page gives the total on the page.
			cross, _ := new(big.Rat).Quo(decimal(own), decimal(other)).Float64()
			rates.Of[code], _ = strconv.ParseFloat(strconv.FormatFloat(cross, 'g', 8, 64), 64)
		}
	}
	return rates
}

// Change holds the settings to change. Rates replace all typed ones.
type Change struct {
	Currency *string
	Rates    map[string]float64
	Source   *Source
}

// Empty reports whether the change names no setting.
func (c Change) Empty() bool { return c.Currency == nil && c.Rates == nil && c.Source == nil }

// With returns the settings after a change. Typed rates do not outlast the currency that they were typed for.
func (s Settings) With(c Change) (Settings, error) {
	if c.Currency != nil {
		code, valid := Code(*c.Currency)
		if !valid && code != "" {
			return s, fault.BadField("currency", "The currency must be a code of three letters, such as EUR.")
		}
		if code != s.Currency {
			s.Currency, s.Typed = code, nil
		}
		if code == "" {
			s.Source = Typed
		}
	}
	if c.Source != nil {
		s.Source = *c.Source
	}
	if s.Currency == "" && (len(c.Rates) > 0 || s.Source == ECB) {
		return s, fault.BadField("currency", "Rates need a currency to convert into.")
	}
	if c.Rates == nil {
		return s, nil
	}
	var err error
	s.Typed, err = cleanRates(s.Currency, c.Rates)
	return s, err
}

func cleanRates(own string, rates map[string]float64) (map[string]float64, error) {
	if len(rates) > maxRates {
		return nil, fault.BadField("rates", "There are %d rates. The limit is %d.", len(rates), maxRates)
	}
	cleaned := map[string]float64{}
	for given, rate := range rates {
		code, valid := Code(given)
		_, twice := cleaned[code]
		switch {
		case !valid:
			return nil, fault.BadField("rates", "%.20q is not a currency code of three letters, such as USD.", given)
		case twice:
			return nil, fault.BadField("rates", "%s has two rates.", code)
		case !ValidRate(rate):
			return nil, fault.BadField("rates", "The rate of %s must be from %.9f to %.0f.", code, minRate, maxRate)
		case code == own && rate != 1:
			return nil, fault.BadField("rates", "%s is the workspace's currency, so its rate is 1.", code)
		}
		cleaned[code] = rate
	}
	delete(cleaned, own)
	return cleaned, nil
}

// ValidRate reports whether a number can be a rate.
func ValidRate(rate float64) bool { return rate >= minRate && rate <= maxRate }

// Code returns a currency's code in capitals, and whether it has the form of one.
func Code(text string) (string, bool) {
	code := strings.ToUpper(text)
	return code, len(code) == 3 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}
