package conversions

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const tag = "Conversions"

// Ledger serves the routes with which a member checks and corrects what was reported.
type Ledger struct {
	Conversions *conversion.Service
	Stats       *stats.Service
}

// Mount adds the routes.
func (h Ledger) Mount(r *rest.Router) {
	rest.Handle(r, rest.Viewer, Selecting(rest.Route(tag, "GET /conversions", http.StatusOK, "listConversions", "List single conversions and refunds, newest first")), h.list)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /conversions/{id}", http.StatusNoContent, "deleteConversion", "Delete a conversion or a refund"), h.delete)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /customers", http.StatusNoContent, "eraseCustomer", "Erase a customer's id"), h.erase)
}

// Selecting documents those filters of the statistics that a conversion has without its click.
func Selecting(op huma.Operation) huma.Operation {
	op = statistics.WithFilters(op)
	op.Parameters = slices.DeleteFunc(op.Parameters, func(p *huma.Param) bool {
		return !slices.Contains([]string{"link", "tag", "event"}, strings.TrimSuffix(p.Name, ".not"))
	})
	return op
}

// Selection picks conversions.
type Selection struct {
	From       string `query:"from" doc:"A date, or an instant in RFC 3339, from which conversions were reported. The default is the first one."`
	To         string `query:"to" doc:"A date, which is included, or an instant, which is not. The default is today."`
	Zone       string `query:"tz" default:"UTC" doc:"The IANA time zone of dates."`
	CustomerID string `query:"customer_id" maxLength:"255"`
	ExternalID string `query:"external_id" maxLength:"255"`

	filters statistics.Params
}

// Resolve implements huma.Resolver.
func (s *Selection) Resolve(ctx huma.Context) []error { return s.filters.Resolve(ctx) }

// Request returns the range and the filters.
func (s Selection) Request(actor account.Actor) (stats.Request, error) {
	s.filters.From, s.filters.To, s.filters.Zone = cmp.Or(s.From, stats.Beginning), s.To, s.Zone
	return s.filters.Request(actor)
}

func (h Ledger) selection(ctx context.Context, actor account.Actor, in Selection) (conversion.Selection, error) {
	which := conversion.Selection{Customer: in.CustomerID, ExternalID: in.ExternalID}
	req, err := in.Request(actor)
	if err == nil {
		which.View, err = h.Stats.Resolve(ctx, req)
	}
	return which, err
}

// ListedConversion is a conversion with the name of its link.
type ListedConversion struct {
	Conversion
	ShortURL string `json:"short_url"`
	Title    string `json:"title" doc:"The link's title."`
}

func (h Ledger) page(ctx context.Context, actor account.Actor, which conversion.Selection, cursor string, limit int) ([]ListedConversion, string, error) {
	entries, next, err := h.Conversions.List(ctx, actor, which, cursor, limit)
	if err != nil {
		return nil, "", err
	}
	ids := make([]int64, len(entries))
	for i, e := range entries {
		ids[i] = e.Link
	}
	links, err := h.Stats.LinkNames(ctx, actor, ids)
	items := make([]ListedConversion, len(entries))
	for i, e := range entries {
		items[i] = ListedConversion{Conversion: show(e), ShortURL: links[i].Label, Title: links[i].Title}
	}
	return items, next, err
}

type listInput struct {
	Selection
	Cursor string `query:"cursor" maxLength:"100"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

func (h Ledger) list(ctx context.Context, caller rest.Caller, in *listInput) (*rest.Reply[rest.List[ListedConversion]], error) {
	which, err := h.selection(ctx, caller.Actor, in.Selection)
	if err != nil {
		return nil, err
	}
	items, next, err := h.page(ctx, caller.Actor, which, in.Cursor, in.Limit)
	return rest.ListOf(items, next, func(c ListedConversion) ListedConversion { return c }), err
}

type deleteInput struct {
	ID string `path:"id"`
}

func (h Ledger) delete(ctx context.Context, caller rest.Caller, in *deleteInput) (*struct{}, error) {
	id, err := strconv.ParseUint(in.ID, 10, 64)
	if err != nil {
		return nil, fault.Missing("conversion")
	}
	return nil, h.Conversions.Delete(ctx, caller.Actor, id)
}

type eraseInput struct {
	CustomerID string `query:"customer_id" required:"true" maxLength:"255" doc:"It is a parameter since an id may hold slashes."`
}

func (h Ledger) erase(ctx context.Context, caller rest.Caller, in *eraseInput) (*struct{}, error) {
	return nil, h.Conversions.EraseCustomer(ctx, caller.Actor, in.CustomerID)
}
