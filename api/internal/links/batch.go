package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// LinkBatch asks for many links.
type LinkBatch struct {
	Links []rest.Unchecked[NewLink] `json:"links" doc:"Up to 1,000."`
}

// BatchResult is the outcome of one request of a batch, in the order of the requests.
type BatchResult struct {
	Status int           `json:"status" doc:"What creating this link alone would have answered."`
	Link   *Link         `json:"link,omitempty"`
	Error  *rest.Problem `json:"error,omitempty"`
}

func refused(p *rest.Problem) BatchResult { return BatchResult{Status: p.Status, Error: p} }

// createMany checks each link against the schema by itself, so that a malformed one does not stop the others.
func (h Routes) createMany(ctx context.Context, c rest.Caller, r *rest.Router, batch LinkBatch) (*rest.Reply[rest.List[BatchResult]], error) {
	if n := len(batch.Links); n == 0 || n > link.MaxBatch {
		return nil, fault.BadField("links", `Send {"links": [...]} with from 1 to %d links. This batch has %d.`, link.MaxBatch, n)
	}
	items := make([]BatchResult, len(batch.Links))
	var requests []link.Request
	var places []int
	for i, sent := range batch.Links {
		if wanted, problem := sent.Check(r); problem != nil {
			items[i] = refused(problem)
		} else {
			requests, places = append(requests, wanted.request()), append(places, i)
		}
	}
	results, err := h.Links.CreateMany(ctx, c.Actor, requests)
	if err != nil {
		return nil, err
	}
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		if result.Err != nil {
			items[places[i]] = refused(rest.ProblemOf(result.Err))
		} else {
			items[places[i]] = BatchResult{Status: rest.MadeStatus(result.Created), Link: new(show(directory, result.Link))}
		}
	}
	return &rest.Reply[rest.List[BatchResult]]{Body: rest.List[BatchResult]{Items: items}}, nil
}
