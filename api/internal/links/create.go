package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/pkg/link"
)

func (h Routes) create(ctx context.Context, c rest.Caller, in *struct{ Body NewLink }) (*rest.Made[Link], error) {
	result, err := h.Links.Create(ctx, c.Actor, in.Body.request())
	shown, err := h.reply(ctx, result.Link, err)
	if err != nil {
		return nil, err
	}
	return &rest.Made[Link]{Status: rest.MadeStatus(result.Created), Body: shown.Body}, nil
}

// LinkBatch asks for many links.
type LinkBatch struct {
	Links []NewLink `json:"links" doc:"Up to 1,000."`
}

// BatchResult is the outcome of one request of a batch, in the order of the requests.
type BatchResult struct {
	Status int           `json:"status" doc:"What creating this link alone would have answered."`
	Link   *Link         `json:"link,omitempty"`
	Error  *rest.Problem `json:"error,omitempty"`
}

func (h Routes) createMany(ctx context.Context, c rest.Caller, in *struct{ Body LinkBatch }) (*rest.Reply[rest.List[BatchResult]], error) {
	requests := make([]link.Request, len(in.Body.Links))
	for i := range requests {
		requests[i] = in.Body.Links[i].request()
	}
	results, err := h.Links.CreateMany(ctx, c.Actor, requests)
	if err != nil {
		return nil, err
	}
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	return rest.ListOf(results, "", func(r link.Result) BatchResult {
		if r.Err != nil {
			problem := rest.ProblemOf(r.Err)
			return BatchResult{Status: problem.Status, Error: problem}
		}
		return BatchResult{Status: rest.MadeStatus(r.Created), Link: new(show(directory, r.Link))}
	}), nil
}
