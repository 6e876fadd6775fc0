package statistics

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/explain"
	"github.com/hoptrail/hoptrail/internal/stats"
)

type explainInput struct {
	ComparedParams
	Metric   explain.Metric `query:"metric" default:"clicks" enum:"clicks,conversions,revenue"`
	Currency string         `query:"currency" pattern:"^[A-Za-z]{3}$" patternDescription:"a three-letter code such as EUR" doc:"With metric=revenue, explains the revenue in this currency alone. The default is revenue_total, or else the view's only currency."`
}

// Explanation is the change of a view, and the segments that account for it.
type Explanation struct {
	Value    float64       `json:"value" doc:"The metric in the view."`
	Compared float64       `json:"compared" doc:"The metric in the comparison, which is the period before by default."`
	Change   float64       `json:"change"`
	Currency string        `json:"currency,omitempty" doc:"The currency of the amounts, if they are revenue."`
	Items    []ChangeCause `json:"items" nullable:"false" doc:"At most three, the largest first. Empty if chance explains the change, or if all segments moved alike."`
}

// ChangeCause is a segment that accounts for a part of a change.
type ChangeCause struct {
	Filters map[string]string `json:"filters" doc:"One or two dimensions, each with a value. Add them to the view, in place of its own filter on the same dimension."`
	Labels  map[string]string `json:"labels" doc:"Each value's label, as a breakdown gives it."`
	Change  float64           `json:"change" doc:"The segment's metric less that of its comparison."`
	Share   float64           `json:"share" doc:"change as a part of the view's change. Above 1 if the rest moved the other way, and negative if the rest moved further that way."`
}

func (h routes) explain(ctx context.Context, req stats.Request, in *explainInput) (Explanation, error) {
	answer, err := explain.Change(ctx, h.service, explain.Question{Request: req, Metric: in.Metric, Currency: in.Currency})
	body := Explanation{Value: answer.Value, Compared: answer.Compared, Change: answer.Change, Currency: answer.Currency, Items: []ChangeCause{}}
	for _, cause := range answer.Causes {
		item := ChangeCause{Filters: map[string]string{}, Labels: map[string]string{}, Change: cause.Change, Share: cause.Share}
		for _, term := range cause.Terms {
			item.Filters[string(term.Dimension)], item.Labels[string(term.Dimension)] = term.Value, term.Label
		}
		body.Items = append(body.Items, item)
	}
	return body, err
}
