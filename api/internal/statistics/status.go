package statistics

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// StatsStatus says how far the numbers can be trusted.
type StatsStatus struct {
	AsOf       time.Time `json:"as_of" doc:"Every click before this time is counted."`
	LagSeconds float64   `json:"lag_seconds" doc:"How long ago as_of is."`
	Dropped    int64     `json:"dropped" doc:"Redirects that could not be recorded, in all workspaces and over all time."`
	SetAside   int64     `json:"set_aside" doc:"Records that could not be read, in all workspaces and over all time."`
	Sample     bool      `json:"sample" doc:"True if the demo command filled this workspace."`
}

func (h routes) status(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[StatsStatus], error) {
	s, err := h.service.Status(ctx, caller.Actor)
	return &rest.Reply[StatsStatus]{Body: StatsStatus{s.AsOf.UTC(), s.Lag.Round(time.Millisecond).Seconds(), s.Dropped, s.SetAside, s.Sample}}, err
}

// FirstDay is where a view of all time starts.
type FirstDay struct {
	Date *string `json:"date" format:"date" doc:"In tz. Null if there is no click. Without from, the search goes back to 1970."`
}

func (h routes) firstDay(ctx context.Context, req stats.Request, _ *Params) (body FirstDay, err error) {
	first, err := h.service.FirstDay(ctx, req)
	if !first.IsZero() {
		body.Date = new(first.Format(time.DateOnly))
	}
	return body, err
}
