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
