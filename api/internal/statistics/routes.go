package statistics

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/stats"
)

type routes struct {
	router  *rest.Router
	service *stats.Service
}

// Mount adds the statistics routes.
func Mount(r *rest.Router, service *stats.Service) {
	h := routes{r, service}
	ask(h, rest.Report, "summary", "getSummary", "Count clicks, visitors, bots and conversions", h.summary)
	ask(h, rest.Report, "timeseries", "getTimeseries", "Count clicks over time", h.timeseries)
	ask(h, rest.Report, "breakdown", "getBreakdown", "Rank the values of a dimension", h.breakdown)
	ask(h, rest.Report, "heatmap", "getHeatmap", "Count clicks by weekday and hour", h.heatmap)
	ask(h, rest.Report, "explain", "explainChange", "Find the segments that account for a change", h.explain)
	ask(h, rest.Report, "first-day", "getFirstDay", "Find the first day that has a click", h.firstDay)
	ask(h, rest.Viewer, "clicks", "listClicks", "List single clicks, newest first", h.clicks)
	ask(h, rest.Viewer, "sparklines", "getSparklines", "Count the clicks of several links over time", h.sparklines)
	ask(h, rest.Viewer, "variants", "getVariants", "Compare the variants of a link's A/B test", h.variants)
	rest.Handle(r, rest.Report, operation("status", "getStatsStatus", "Tell how fresh and complete the numbers are"), h.status)
	rest.Handle(r, rest.Report, h.limited(stats.Download, exportOperation()), h.export)
}

// limited makes a route build and send its answer in one turn, and within a time.
func (h routes) limited(work stats.Work, op huma.Operation) huma.Operation {
	op.Middlewares = append(op.Middlewares, limitSending)
	return InTurn(h.router, h.service, work, op)
}

func operation(path, id, summary string) huma.Operation {
	return huma.Operation{
		Method: http.MethodGet, Path: "/stats/" + path, OperationID: id, Summary: summary, Tags: []string{"Statistics"},
		Errors: []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusTooManyRequests},
	}
}

// question is a route's input that embeds Params.
type question[In any] interface {
	*In
	Request(account.Actor) (stats.Request, error)
}

// timedReply tells a caller what its question cost, so that it can choose how often to ask.
type timedReply[T any] struct {
	Timing string `header:"Server-Timing" doc:"The milliseconds that the answer took once it had its turn." example:"query;dur=12.5"`
	Body   T
}

// ask adds a route that selects clicks and answers in JSON.
func ask[In, Out any, Q question[In]](h routes, access rest.Access, path, id, summary string, handler func(context.Context, stats.Request, Q) (Out, error)) {
	op := h.limited(stats.Question, WithFilters(operation(path, id, summary)))
	rest.Handle(h.router, access, op, func(ctx context.Context, caller rest.Caller, in *In) (*timedReply[Out], error) {
		req, err := Q(in).Request(caller.Actor)
		if err != nil {
			return nil, err
		}
		began := time.Now()
		body, err := handler(ctx, req, in)
		return &timedReply[Out]{Timing: fmt.Sprintf("query;dur=%.1f", time.Since(began).Seconds()*1000), Body: body}, err
	})
}
