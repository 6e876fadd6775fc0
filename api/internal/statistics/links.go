package statistics

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/stats"
)

type sparklinesInput struct {
	Params
	IntervalParam
}

// Sparklines are the clicks of the links that the link parameter names.
type Sparklines struct {
	Times []time.Time `json:"times" doc:"Where each bucket starts."`
	Items []Sparkline `json:"items"`
}

// Sparkline is one link's clicks.
type Sparkline struct {
	Link   string  `json:"link"`
	Clicks []int64 `json:"clicks" doc:"One number for each bucket."`
}

func (h routes) sparklines(ctx context.Context, req stats.Request, in *sparklinesInput) (Sparklines, error) {
	lines, err := h.service.Sparklines(ctx, req, in.Interval)
	body := Sparklines{Times: lines.Times}
	for _, line := range lines.Links {
		body.Items = append(body.Items, Sparkline{Link: rest.ID(line.Link), Clicks: line.Clicks})
	}
	return body, err
}

// VariantResults compare the variants of the link that the link parameter names, by default over its whole life.
type VariantResults struct {
	Items  []VariantResult `json:"items"`
	Winner *string         `json:"winner" doc:"The variant whose interval lies wholly above all others, once each has 30 visitors. Null while it is too close to call."`
}

// VariantResult is the result of one variant.
type VariantResult struct {
	Name   string `json:"name"`
	URL    string `json:"url" doc:"Empty if the link no longer has this variant."`
	Weight int    `json:"weight"`
	Measures
	RateLow  float64 `json:"rate_low" doc:"The lower end of the 95% Wilson interval of conversion_rate, with visitors as the sample size."`
	RateHigh float64 `json:"rate_high"`
}

func (h routes) variants(ctx context.Context, req stats.Request, _ *Params) (VariantResults, error) {
	experiment, err := h.service.Variants(ctx, req)
	body := VariantResults{Items: []VariantResult{}}
	for _, a := range experiment.Arms {
		body.Items = append(body.Items, VariantResult{a.Name, a.URL, a.Weight, measuresOf(a.Counts), a.Low, a.High})
	}
	if experiment.Winner != "" {
		body.Winner = &experiment.Winner
	}
	return body, err
}
