package statistics

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// listedTests is how many of a link's tests an answer lists. An older one can still be asked for by its number.
const listedTests = 100

type variantsInput struct {
	Params
	Test int `query:"test" minimum:"1" doc:"The number of one of the link's tests. The default is the latest."`
}

// VariantResults compare the variants in one A/B test of the link that the link parameter names.
type VariantResults struct {
	Items          []VariantResult `json:"items"`
	Winner         *string         `json:"winner" doc:"The variant that converts best, by a sequential test that stays valid however often it is read. Null while it is too close to call."`
	VisitorsNeeded *int            `json:"visitors_needed" doc:"How many more visitors, over all variants, would give a winner if the rates stayed as they are. 0 with a winner. Null if the test has ended, or if no number would, as when the best two are level."`
	Test           *ABTest         `json:"test,omitempty" doc:"The test that was counted. Left out if the link has had none."`
	Tests          []ABTest        `json:"tests" doc:"The link's latest 100 tests, newest first."`
}

// ABTest is the time in which a link had variants with the same names and URLs.
type ABTest struct {
	Number    int        `json:"number" doc:"Counts the link's tests from 1."`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at" doc:"Null while the test runs."`
	Picked    *string    `json:"picked" doc:"The variant that everyone was sent to at the end, if one was picked."`
}

// VariantResult is the result of one variant. Its conversion_rate is converting_visitors over visitors.
type VariantResult struct {
	Name        string `json:"name"`
	URL         string `json:"url" doc:"Empty once the test has ended."`
	Weight      int    `json:"weight" doc:"0 once the test has ended."`
	Destination string `json:"destination" doc:"The variant's URL, also after the test has ended."`
	Measures
	ConvertingVisitors int64   `json:"converting_visitors" doc:"Visitors with at least one conversion. Here, conversion_rate is these over visitors."`
	RateLow            float64 `json:"rate_low" doc:"The lower end of the 95% Wilson interval of conversion_rate. It does not decide the winner."`
	RateHigh           float64 `json:"rate_high"`
}

func showTest(t link.Test) ABTest {
	return ABTest{Number: t.Number, StartedAt: t.StartedAt, EndedAt: rest.OrNull(t.EndedAt), Picked: rest.OrNull(t.Picked)}
}

func (h routes) variants(ctx context.Context, req stats.Request, in *variantsInput) (VariantResults, error) {
	rates, err := h.service.Rates(ctx, req.Actor)
	if err != nil {
		return VariantResults{}, err
	}
	e, err := h.service.Variants(ctx, req, in.Test)
	body := VariantResults{Items: []VariantResult{}, Tests: []ABTest{}, Winner: rest.OrNull(e.Winner), VisitorsNeeded: e.Needed}
	if len(e.Tests) > 0 {
		body.Test = new(showTest(e.Test))
	}
	for _, t := range slices.Backward(e.Tests[max(len(e.Tests)-listedTests, 0):]) {
		body.Tests = append(body.Tests, showTest(t))
	}
	for _, a := range e.Arms {
		item := VariantResult{Name: a.Name, Destination: a.URL, Measures: measuresOf(a.Counts, rates), ConvertingVisitors: a.Converting, RateLow: a.Low, RateHigh: a.High}
		if item.ConversionRate = a.Rate(); e.Test.Running() {
			item.URL, item.Weight = a.URL, a.Weight
		}
		body.Items = append(body.Items, item)
	}
	return body, err
}
