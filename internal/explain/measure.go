package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Metric is what a change is measured in.
type Metric string

// The metrics.
const (
	Clicks      Metric = "clicks"
	Conversions Metric = "conversions"
	Revenue     Metric = "revenue"
)

// clumps holds each metric's variance as a multiple of Poisson's. People click again, some convert twice, and orders
// differ in size.
var clumps = map[Metric]float64{Clicks: 2, Conversions: 1.25, Revenue: 3}

// measure reads a metric from counts.
type measure struct {
	metric   Metric
	currency string
	// rates is set if revenue is the total of all currencies.
	rates *currency.Rates
}

// measureFor decides which revenue a question means, given both sides of its view.
func measureFor(q Question, rates currency.Rates, now, before clickstore.Counts) (measure, error) {
	m := measure{metric: q.Metric, currency: strings.ToUpper(q.Currency)}
	if q.Metric != Revenue || q.Currency != "" {
		return m, nil
	}
	codes := slices.Concat(slices.Collect(maps.Keys(now.Revenue)), slices.Collect(maps.Keys(before.Revenue)))
	slices.Sort(codes)
	codes = slices.Compact(codes)
	lacksRate := func(code string) bool { return code != rates.Currency && rates.Of[code] == 0 }
	switch {
	case !slices.ContainsFunc(codes, lacksRate):
		m.currency, m.rates = rates.Currency, &rates
	case len(codes) == 1:
		m.currency = codes[0]
	default:
		return m, fault.BadField("currency", "This view has revenue in %s. Name one with currency, or give the workspace a currency and a rate for each.",
			strings.Join(codes, ", "))
	}
	return m, nil
}

func (m measure) tally(now, before clickstore.Counts) tally {
	t := tally{now: m.amount(now), before: m.amount(before), events: float64(now.Conversions + before.Conversions)}
	if m.metric == Clicks {
		t.events = t.now + t.before
	}
	return t
}

func (m measure) amount(c clickstore.Counts) float64 {
	switch m.metric {
	case Clicks:
		return float64(c.Clicks)
	case Conversions:
		return float64(c.Conversions)
	}
	if m.rates != nil {
		if total, _ := m.rates.Total(c.Revenue); total != nil {
			return *total
		}
	}
	return float64(c.Revenue[m.currency]) / currency.Scale
}
