package statistics

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// Measures are the numbers of a set of clicks.
type Measures struct {
	Clicks         int64              `json:"clicks"`
	Visitors       int64              `json:"visitors" doc:"Someone who returns on another UTC day counts again."`
	Conversions    int64              `json:"conversions" doc:"Reported at the time of their click."`
	ConversionRate float64            `json:"conversion_rate" doc:"The share of clicks that led to at least one conversion, from 0 to 1."`
	Revenue        map[string]float64 `json:"revenue" doc:"By currency, less refunds."`
	RevenueTotal   *float64           `json:"revenue_total" doc:"All revenue in the workspace's currency. Null while it has none, or while a rate is missing."`
	Currency       string             `json:"currency,omitempty" doc:"The workspace's currency, if it has one."`
	MissingRates   []string           `json:"missing_rates,omitempty" doc:"The currencies that need a rate before there is a total."`
}

func measuresOf(c clickstore.Counts, rates currency.Rates) Measures {
	m := Measures{Clicks: c.Clicks, Visitors: c.Visitors, Conversions: c.Conversions, ConversionRate: c.Rate(), Revenue: map[string]float64{}}
	for code, amount := range c.Revenue {
		m.Revenue[code] = float64(amount) / currency.Scale
	}
	m.Currency = rates.Currency
	m.RevenueTotal, m.MissingRates = rates.Total(c.Revenue)
	return m
}

// CountedMeasures are Measures without those that a request omits, which would otherwise pass for a count of zero.
type CountedMeasures struct {
	Clicks         int64              `json:"clicks"`
	Visitors       *int64             `json:"visitors,omitempty" doc:"Someone who returns on another UTC day counts again. Missing only if omitted."`
	Conversions    *int64             `json:"conversions,omitempty" doc:"Reported at the time of their click. Missing only if omitted."`
	ConversionRate *float64           `json:"conversion_rate,omitempty" doc:"The share of clicks that led to at least one conversion, from 0 to 1. Missing only if conversions are omitted."`
	Revenue        map[string]float64 `json:"revenue,omitzero" required:"false" doc:"By currency, less refunds. Missing only if conversions are omitted."`
	RevenueTotal   *float64           `json:"revenue_total" doc:"All revenue in the workspace's currency. Null while it has none, while a rate is missing, or if conversions are omitted."`
	Currency       string             `json:"currency,omitempty" doc:"The workspace's currency, if it has one."`
	MissingRates   []string           `json:"missing_rates,omitempty" doc:"The currencies that need a rate before there is a total."`
}

func countedOf(c clickstore.Counts, rates currency.Rates, omit clickstore.Omitted) CountedMeasures {
	all := measuresOf(c, rates)
	m := CountedMeasures{Clicks: all.Clicks, Currency: all.Currency}
	if !omit.Visitors {
		m.Visitors = &all.Visitors
	}
	if !omit.Conversions {
		m.Conversions, m.ConversionRate = &all.Conversions, &all.ConversionRate
		m.Revenue, m.RevenueTotal, m.MissingRates = all.Revenue, all.RevenueTotal, all.MissingRates
	}
	return m
}

// PeriodTotals count the people of a period, and its bots beside them.
type PeriodTotals struct {
	Measures
	Bots     int64     `json:"bots" doc:"Requests by bots. They are in no other number but selected."`
	Selected Measures  `json:"selected" doc:"The numbers of the traffic that was asked for, which a series and a breakdown add up to."`
	From     time.Time `json:"from" doc:"The first instant of the range."`
	To       time.Time `json:"to" doc:"The first instant after the range."`
}

func totalsOf(s stats.Summary, rates currency.Rates) PeriodTotals {
	return PeriodTotals{Measures: measuresOf(s.Counts, rates), Bots: s.Bots, Selected: measuresOf(s.Selected, rates), From: s.Period.From, To: s.Period.To}
}

// StatsSummary is the totals of a view.
type StatsSummary struct {
	PeriodTotals
	AsOf     time.Time     `json:"as_of" doc:"Every click before this time is counted."`
	Compared *PeriodTotals `json:"compared,omitempty"`
}

func (h routes) summary(ctx context.Context, req stats.Request, _ *ComparedParams) (StatsSummary, error) {
	rates, err := h.service.Rates(ctx, req.Actor)
	if err != nil {
		return StatsSummary{}, err
	}
	req.Recurring = true
	s, err := h.service.Summary(ctx, req)
	body := StatsSummary{PeriodTotals: totalsOf(s, rates), AsOf: s.AsOf.UTC()}
	if s.Compared != nil {
		body.Compared = new(totalsOf(*s.Compared, rates))
	}
	return body, err
}

// IntervalParam picks the width of buckets.
type IntervalParam struct {
	Interval stats.Interval `query:"interval" default:"day" enum:"minute,hour,day,week,month" doc:"A week starts on Monday."`
}

// OmitParam spares the store the measures that the caller has no use for.
type OmitParam struct {
	Omit []string `query:"omit" maxItems:"2" enum:"visitors,conversions" doc:"Measures that are not counted, and are missing from the answer. conversions stands for their rate and revenue too. What a breakdown is sorted by is always counted."`
}

func (p OmitParam) omitted() clickstore.Omitted {
	return clickstore.Omitted{Visitors: slices.Contains(p.Omit, "visitors"), Conversions: slices.Contains(p.Omit, "conversions")}
}

type timeseriesInput struct {
	ComparedParams
	OmitParam
	IntervalParam
}

// TimedMeasures are the numbers of one bucket.
type TimedMeasures struct {
	Time time.Time `json:"time" doc:"The start of the bucket, with the offset of tz."`
	CountedMeasures
}

// SeriesBucket is one step of a series.
type SeriesBucket struct {
	TimedMeasures
	Compared *TimedMeasures `json:"compared,omitempty" doc:"Missing where there is nothing to compare with yet."`
}

func (h routes) timeseries(ctx context.Context, req stats.Request, in *timeseriesInput) (rest.List[SeriesBucket], error) {
	rates, err := h.service.Rates(ctx, req.Actor)
	if err != nil {
		return rest.List[SeriesBucket]{}, err
	}
	req.Omit, req.Recurring = in.omitted(), true
	buckets, err := h.service.Series(ctx, req, in.Interval)
	return rest.ListOf(buckets, "", func(b stats.Bucket) SeriesBucket {
		item := SeriesBucket{TimedMeasures: TimedMeasures{b.Time, countedOf(b.Counts, rates, req.Omit)}}
		if b.Compared != nil {
			item.Compared = &TimedMeasures{b.Compared.Time, countedOf(b.Compared.Counts, rates, req.Omit)}
		}
		return item
	}).Body, err
}

type breakdownInput struct {
	ComparedParams
	OmitParam
	By     clickstore.Dimension `query:"by" required:"true" doc:"Any dimension that has a filter. With event, each row has all of the view's clicks, so its conversion_rate is that step of the funnel." example:"country"`
	Limit  int                  `query:"limit" default:"100" minimum:"1" maximum:"10000"`
	Sort   clickstore.Measure   `query:"sort" default:"clicks" enum:"clicks,visitors,conversions,revenue" doc:"revenue ranks by revenue_total. Without all rates, it ranks by a row's greatest share of any one currency."`
	Rank   string               `query:"rank" default:"value" enum:"value,change" doc:"change ranks by how far the measure of sort moved from the comparison, up or down. It needs a comparison."`
	Search string               `query:"search" maxLength:"200" doc:"Keeps the rows whose label or title contains it, in any letter case."`
}

// BreakdownRow is one value of a dimension.
type BreakdownRow struct {
	Value string `json:"value" doc:"What the dimension's filter takes. Empty for unknown."`
	Label string `json:"label" doc:"For people: a country's English name, or a link's short URL."`
	Title string `json:"title,omitempty" doc:"A link's title."`
	CountedMeasures
	Compared *CountedMeasures `json:"compared,omitempty"`
}

func (h routes) breakdown(ctx context.Context, req stats.Request, in *breakdownInput) (rest.List[BreakdownRow], error) {
	rates, err := h.service.Rates(ctx, req.Actor)
	if err != nil {
		return rest.List[BreakdownRow]{}, err
	}
	req.Omit, req.Recurring = in.omitted().Except(in.Sort), true
	if in.By == clickstore.ByEvent {
		req.Omit.Conversions = false // The conversions are what makes the rows.
	}
	ranked := h.service.Breakdown
	if in.Rank == "change" {
		ranked = h.service.Movers
	}
	rows, err := ranked(ctx, req, clickstore.Grouping{By: in.By, Sort: in.Sort, Limit: in.Limit, Search: in.Search, Rates: rates})
	return rest.ListOf(rows, "", func(r stats.Row) BreakdownRow {
		item := BreakdownRow{Value: r.Value, Label: r.Label, Title: r.Title, CountedMeasures: countedOf(r.Counts, rates, req.Omit)}
		if r.Compared != nil {
			item.Compared = new(countedOf(*r.Compared, rates, req.Omit))
		}
		return item
	}).Body, err
}

// Heatmap is the clicks of each hour of the week.
type Heatmap struct {
	Clicks [][]int64 `json:"clicks" doc:"Seven weekdays from Monday, each with 24 hours on the clocks of tz."`
}

func (h routes) heatmap(ctx context.Context, req stats.Request, _ *Params) (body Heatmap, err error) {
	req.Recurring = true
	heat, err := h.service.Heatmap(ctx, req)
	for _, hours := range heat {
		body.Clicks = append(body.Clicks, hours[:])
	}
	return body, err
}
