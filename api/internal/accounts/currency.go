package accounts

import (
	"context"
	"maps"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/currency/exchange"
)

// CurrencySettings say how a workspace's revenue is added up.
type CurrencySettings struct {
	Currency     *string            `json:"currency" doc:"The currency of revenue_total."`
	Rates        map[string]float64 `json:"rates" doc:"The rates that were typed."`
	RateSource   currency.Source    `json:"rate_source" enum:"manual,ecb"`
	RatesInUse   map[string]float64 `json:"rates_in_use" doc:"The fetched rates, and the typed ones for all other currencies."`
	FetchedRates *FetchedRates      `json:"fetched_rates,omitempty" doc:"Missing unless the source is ecb and its rates have arrived."`
}

// FetchedRates are the rates that come from the European Central Bank.
type FetchedRates struct {
	Date        string             `json:"date" doc:"The day for which the bank published them."`
	Rates       map[string]float64 `json:"rates" doc:"Empty if the bank has no rate for the workspace's own currency."`
	Attribution string             `json:"attribution"`
}

// CurrencyRequest changes the currency settings that it names.
type CurrencyRequest struct {
	Currency   rest.Clearable[string] `json:"currency,omitzero" required:"false" doc:"An ISO 4217 code such as EUR, or null for none. Another currency drops the typed rates."`
	Rates      map[string]float64     `json:"rates,omitempty" doc:"What one unit of each other currency is worth in this one: with EUR, USD 0.9 says that one dollar is 0.9 euros. Replaces all typed rates. At most 200."`
	RateSource *currency.Source       `json:"rate_source,omitempty" enum:"manual,ecb" doc:"With ecb, the server fetches the European Central Bank's rates once a day."`
}

func (h Routes) currencySettings(ctx context.Context, by account.Actor) (CurrencySettings, error) {
	settings, bank, err := h.Accounts.Currency(ctx, by)
	shown := CurrencySettings{Currency: rest.OrNull(settings.Currency), Rates: map[string]float64{}, RateSource: settings.Source, RatesInUse: settings.Rates(bank).Of}
	maps.Copy(shown.Rates, settings.Typed)
	if bank.Date != "" {
		settings.Typed = nil
		shown.FetchedRates = &FetchedRates{Date: bank.Date, Rates: settings.Rates(bank).Of, Attribution: exchange.Attribution}
	}
	return shown, err
}
