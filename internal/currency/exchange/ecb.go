// Package exchange fetches rates from the European Central Bank, for the workspaces that ask for it.
package exchange

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/jobs"
)

// Attribution goes wherever the bank's rates are shown, as its terms ask.
const Attribution = "Calculated from the euro reference rates of the European Central Bank, which are free of charge at www.ecb.europa.eu."

const (
	bankURL = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml"
	// The file has under 2 KB.
	maxFile    = 256 << 10
	fetchLimit = 30 * time.Second
	fetchEvery = 24 * time.Hour
	retryAfter = 15 * time.Minute
)

// Store is the link store.
type Store interface {
	// ReferenceWanted reports whether any workspace has the bank as its source.
	ReferenceWanted(ctx context.Context) (bool, error)
	Reference(ctx context.Context) (currency.Reference, error)
	SetReference(ctx context.Context, rates currency.Reference) error
}

// Job fetches the bank's rates once a day while a workspace wants them, from url if that is set. After a failure the
// last rates stay in use.
func Job(store Store, url string) jobs.Job {
	var failure error
	var failedAt time.Time
	// It looks often, so that an owner who has just chosen the bank does not wait.
	return jobs.Job{Name: "exchange_rates", Every: 3 * time.Second, Run: func(ctx context.Context, now time.Time) error {
		if wanted, err := store.ReferenceWanted(ctx); err != nil || !wanted {
			failure = nil
			return err
		}
		if last, err := store.Reference(ctx); err != nil || now.Sub(last.FetchedAt).Abs() < fetchEvery {
			return err
		}
		if failure != nil && now.Sub(failedAt) < retryAfter {
			return failure
		}
		rates, err := fetch(ctx, cmp.Or(url, bankURL))
		if err == nil {
			rates.FetchedAt = now.UTC()
			err = store.SetReference(ctx, rates)
		}
		if failure, failedAt = nil, now; err != nil {
			failure = fmt.Errorf("fetch the European Central Bank's rates: %w", err)
		}
		return failure
	}}
}

func fetch(ctx context.Context, url string) (currency.Reference, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return currency.Reference{}, err
	}
	request.Close = true
	client := http.Client{Timeout: fetchLimit, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return currency.Reference{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return currency.Reference{}, fmt.Errorf("the server answered %s", response.Status)
	}
	return parse(io.LimitReader(response.Body, maxFile))
}

func parse(file io.Reader) (currency.Reference, error) {
	var envelope struct {
		Days []struct {
			Date  string `xml:"time,attr"`
			Rates []struct {
				Currency string  `xml:"currency,attr"`
				PerEuro  float64 `xml:"rate,attr"`
			} `xml:"Cube"`
		} `xml:"Cube>Cube"`
	}
	if err := xml.NewDecoder(file).Decode(&envelope); err != nil {
		return currency.Reference{}, fmt.Errorf("the answer is not a file of rates: %w", err)
	}
	if len(envelope.Days) == 0 || len(envelope.Days[0].Rates) == 0 {
		return currency.Reference{}, errors.New("the answer has no rates")
	}
	day := envelope.Days[0]
	if _, err := time.Parse(time.DateOnly, day.Date); err != nil {
		return currency.Reference{}, fmt.Errorf("the rates have the date %.20q", day.Date)
	}
	rates := currency.Reference{Date: day.Date, PerEuro: map[string]float64{"EUR": 1}}
	for _, rate := range day.Rates {
		code, valid := currency.Code(rate.Currency)
		if !valid || !currency.ValidRate(rate.PerEuro) {
			return currency.Reference{}, fmt.Errorf("the rate of %.20q is %v", rate.Currency, rate.PerEuro)
		}
		rates.PerEuro[code] = rate.PerEuro
	}
	return rates, nil
}
