// Package marks serves the routes with which editors overrule the verdict on clicks.
package marks

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/verdict"
)

// Mark is a member's word that some clicks are bots' or people's.
type Mark struct {
	ID        string       `json:"id"`
	As        string       `json:"as" enum:"human,bot"`
	From      time.Time    `json:"from"`
	To        time.Time    `json:"to" doc:"It is not included."`
	Traffic   string       `json:"traffic" enum:"human,bot,all"`
	Filters   []MarkFilter `json:"filters"`
	Visitor   *string      `json:"visitor" doc:"Null unless the mark is of one visitor."`
	Changed   int64        `json:"changed" doc:"How many of the clicks were of the other kind when the mark was made."`
	State     string       `json:"state" enum:"applying,applied,undoing" doc:"The statistics show a mark in full only while it is applied."`
	CreatedBy string       `json:"created_by"`
	CreatedAt time.Time    `json:"created_at"`
}

// MarkFilter is one filter of a marked view.
type MarkFilter struct {
	Dimension string   `json:"dimension"`
	Values    []string `json:"values"`
	Exclude   bool     `json:"exclude"`
}

// MarkPreview counts the clicks that a mark would cover. A mark as bots changes the people, and a mark as people the bots.
type MarkPreview struct {
	People int64 `json:"people"`
	Bots   int64 `json:"bots"`
}

// MarkRequest says what the clicks are. The query string says which.
type MarkRequest struct {
	As string `json:"as" enum:"human,bot"`
}

// Selected names clicks as the statistics do, and may narrow them to one visitor.
type Selected struct {
	statistics.Params
	Visitor string `query:"visitor" maxLength:"100" doc:"A visitor, as the list of clicks and the export give it." example:"v_00c0ffee00c0ffee"`
}

func (in *Selected) selection(caller rest.Caller) (sel verdict.Selection, err error) {
	if sel.Request, err = in.Request(caller.Actor); err != nil || in.Visitor == "" {
		return sel, err
	}
	if sel.Visitor = transfer.ParseVisitor(in.Visitor); sel.Visitor == 0 {
		err = fault.BadField("visitor", "visitor must be v_ and 16 hexadecimal digits, as the list of clicks gives it, not %.60q.", in.Visitor)
	}
	return sel, err
}

type routes struct{ service *verdict.Service }

// Mount adds the routes under /marks.
func Mount(r *rest.Router, service *verdict.Service) {
	const tag = "Marks"
	h := routes{service}
	rest.Handle(r, rest.Editor, statistics.WithFilters(rest.Route(tag, "GET /marks/preview", http.StatusOK, "previewMark", "Count the clicks that a mark would cover")), h.preview)
	rest.Handle(r, rest.Editor, statistics.WithFilters(rest.Route(tag, "POST /marks", http.StatusCreated, "createMark", "Mark a visitor or a filtered view as bots or as people")), h.create)
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /marks", http.StatusOK, "listMarks", "List the marks, newest first"), h.list)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /marks/{id}", http.StatusOK, "undoMark", "Undo a mark"), h.undo)
}

func show(m verdict.Mark) Mark {
	shown := Mark{
		ID: rest.ID(m.ID), As: string(m.As), From: m.View.From, To: m.View.To, Traffic: string(m.View.Traffic), Filters: []MarkFilter{},
		Visitor: rest.OrNull(transfer.VisitorID(m.View.Visitor)), Changed: m.Changed, State: string(m.State), CreatedBy: m.CreatedBy, CreatedAt: m.CreatedAt,
	}
	for _, f := range m.View.Filters {
		shown.Filters = append(shown.Filters, MarkFilter{string(f.Dimension), f.Values, f.Exclude})
	}
	return shown
}

func (h routes) preview(ctx context.Context, caller rest.Caller, in *Selected) (*rest.Reply[MarkPreview], error) {
	sel, err := in.selection(caller)
	if err != nil {
		return nil, err
	}
	count, err := h.service.Preview(ctx, sel)
	return &rest.Reply[MarkPreview]{Body: MarkPreview(count)}, err
}

type createInput struct {
	Selected
	Body MarkRequest
}

func (h routes) create(ctx context.Context, caller rest.Caller, in *createInput) (*rest.Reply[Mark], error) {
	sel, err := in.selection(caller)
	if err != nil {
		return nil, err
	}
	m, err := h.service.Mark(ctx, sel, clickstore.Traffic(in.Body.As))
	return &rest.Reply[Mark]{Body: show(m)}, err
}

func (h routes) list(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Mark]], error) {
	marks, err := h.service.Marks(ctx, caller.Actor)
	return rest.ListOf(marks, "", show), err
}

// UndoneMark says how far an undo has got.
type UndoneMark struct {
	Done bool `json:"done" doc:"False while the clicks are still being changed back. The mark is listed as undoing until then."`
}

func (h routes) undo(ctx context.Context, caller rest.Caller, in *struct {
	ID string `path:"id"`
}) (*rest.Reply[UndoneMark], error) {
	done, err := h.service.Undo(ctx, caller.Actor, rest.ParseID(in.ID))
	return &rest.Reply[UndoneMark]{Body: UndoneMark{done}}, err
}
