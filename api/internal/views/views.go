// Package views serves the routes of saved views.
package views

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// ViewRequest is a view's name and what it shows. The fields mean what the statistics' parameters of those names do.
type ViewRequest struct {
	Name        string              `json:"name" doc:"Up to 100 characters, and unlike the workspace's other views."`
	Range       savedview.Range     `json:"range,omitempty" enum:"hour,24h,today,yesterday,7d,30d,90d,last_week,month,last_month,year,12m,all" doc:"A range that moves with the clock. The default is 30d, unless from and to give a fixed one."`
	From        string              `json:"from,omitempty"`
	To          string              `json:"to,omitempty"`
	Zone        string              `json:"tz,omitempty" doc:"The default is UTC."`
	Traffic     clickstore.Traffic  `json:"traffic,omitempty" enum:"human,bot,all"`
	Filters     map[string][]string `json:"filters,omitempty" doc:"Values by filter, such as country or device.not."`
	Compare     stats.Baseline      `json:"compare,omitempty" enum:"previous,year,weekday,range"`
	CompareFrom string              `json:"compare_from,omitempty"`
	CompareTo   string              `json:"compare_to,omitempty"`
	Versus      map[string][]string `json:"versus,omitempty" doc:"The filters of a second segment."`
	Metric      clickstore.Measure  `json:"metric,omitempty" enum:"clicks,visitors,conversions,revenue"`
	Rank        string              `json:"rank,omitempty" enum:"value,change"`
	Currency    string              `json:"currency,omitempty" pattern:"^[A-Za-z]{3}$" patternDescription:"a three-letter code such as EUR" doc:"The currency that is shown while revenue has no total."`
	Interval    stats.Interval      `json:"interval,omitempty" enum:"minute,hour,day,week,month" doc:"Without it, the range's length decides."`
}

func (r ViewRequest) definition() savedview.Definition {
	return savedview.Definition{
		Range: r.Range, From: r.From, To: r.To, Zone: r.Zone, Traffic: r.Traffic, Filters: statistics.FiltersOf(r.Filters),
		Compare: r.Compare, CompareFrom: r.CompareFrom, CompareTo: r.CompareTo, Versus: statistics.FiltersOf(r.Versus),
		Metric: r.Metric, ByChange: r.Rank == "change", Currency: strings.ToUpper(r.Currency), Interval: r.Interval,
	}
}

// SavedView is a named view, which all members of its workspace see.
type SavedView struct {
	ID string `json:"id"`
	ViewRequest
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func show(v savedview.View) SavedView {
	shown := SavedView{ID: rest.ID(v.ID), CreatedBy: v.CreatedBy, CreatedAt: v.CreatedAt, UpdatedAt: v.UpdatedAt, ViewRequest: ViewRequest{
		Name: v.Name, Range: v.Range, From: v.From, To: v.To, Zone: v.Zone, Traffic: v.Traffic, Filters: statistics.FilterParams(v.Filters),
		Compare: v.Compare, CompareFrom: v.CompareFrom, CompareTo: v.CompareTo, Versus: statistics.FilterParams(v.Versus),
		Metric: v.Metric, Currency: v.Currency, Interval: v.Interval,
	}}
	if v.ByChange {
		shown.Rank = "change"
	}
	return shown
}

func reply(v savedview.View, err error) (*rest.Reply[SavedView], error) {
	return &rest.Reply[SavedView]{Body: show(v)}, err
}

type routes struct{ service *savedview.Service }

// Mount adds the routes under /views.
func Mount(r *rest.Router, service *savedview.Service) {
	const tag = "Saved views"
	h := routes{service}
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /views", http.StatusOK, "listViews", "List the saved views by name"), h.list)
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /views", http.StatusCreated, "createView", "Save a view"), h.create)
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /views/{id}", http.StatusOK, "getView", "Read a saved view"), h.get)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PUT /views/{id}", http.StatusOK, "replaceView", "Replace a saved view's name and what it shows"), h.replace)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /views/{id}", http.StatusNoContent, "deleteView", "Delete a saved view"), h.remove)
}

type byID struct {
	ID string `path:"id"`
}

func (h routes) list(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[SavedView]], error) {
	views, err := h.service.List(ctx, caller.Actor)
	return rest.ListOf(views, "", show), err
}

func (h routes) create(ctx context.Context, caller rest.Caller, in *struct{ Body ViewRequest }) (*rest.Reply[SavedView], error) {
	return reply(h.service.Create(ctx, caller.Actor, in.Body.Name, in.Body.definition()))
}

func (h routes) get(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[SavedView], error) {
	return reply(h.service.Get(ctx, caller.Actor, rest.ParseID(in.ID)))
}

func (h routes) replace(ctx context.Context, caller rest.Caller, in *struct {
	ID   string `path:"id"`
	Body ViewRequest
}) (*rest.Reply[SavedView], error) {
	return reply(h.service.Replace(ctx, caller.Actor, rest.ParseID(in.ID), in.Body.Name, in.Body.definition()))
}

func (h routes) remove(ctx context.Context, caller rest.Caller, in *byID) (*struct{}, error) {
	return nil, h.service.Delete(ctx, caller.Actor, rest.ParseID(in.ID))
}
