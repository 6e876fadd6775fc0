// Package notes serves the routes of the notes on the chart.
package notes

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/note"
)

// Note says what happened on a day.
type Note struct {
	ID        string    `json:"id"`
	Date      string    `json:"date" example:"2025-03-30"`
	Text      string    `json:"text"`
	LinkID    *string   `json:"link_id" doc:"Null in a note for the whole workspace."`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

// NoteRequest is a new note.
type NoteRequest struct {
	Date   string  `json:"date" doc:"A day of the calendar, which is the same in every zone." example:"2025-03-30"`
	Text   string  `json:"text" doc:"One line of up to 500 characters."`
	LinkID *string `json:"link_id,omitempty" nullable:"true" doc:"Without it, the note is for the whole workspace."`
}

// NoteEdit holds the fields of a note that are to change.
type NoteEdit struct {
	Date   *string                `json:"date,omitempty"`
	Text   *string                `json:"text,omitempty"`
	LinkID rest.Clearable[string] `json:"link_id,omitempty" doc:"Null gives the note to the whole workspace."`
}

func show(n note.Note) Note {
	shown := Note{ID: rest.ID(n.ID), Date: n.Date, Text: n.Text, CreatedBy: n.CreatedBy, CreatedAt: n.CreatedAt}
	if n.Link != 0 {
		shown.LinkID = new(rest.ID(n.Link))
	}
	return shown
}

func linkOf(id *string) int64 {
	if id == nil || *id == "" {
		return 0
	}
	return rest.ParseID(*id)
}

type routes struct{ service *note.Service }

// Mount adds the routes under /notes.
func Mount(r *rest.Router, service *note.Service) {
	const tag = "Notes"
	h := routes{service}
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /notes", http.StatusOK, "listNotes", "List the notes on the chart by date"), h.list)
	rest.Handle(r, rest.Editor, rest.CreatedOrFound[Note](r, rest.Route(tag, "POST /notes", http.StatusCreated, "createNote", "Put a note on a day")), h.create)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PATCH /notes/{id}", http.StatusOK, "updateNote", "Edit a note"), h.edit)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /notes/{id}", http.StatusNoContent, "deleteNote", "Delete a note"), h.remove)
}

type listInput struct {
	From  string   `query:"from" doc:"A date, which is included."`
	To    string   `query:"to" doc:"A date, which is included."`
	Links []string `query:"link,explode" maxItems:"200" doc:"Leaves out the notes of all other links. Those for the whole workspace stay."`
}

func (h routes) list(ctx context.Context, caller rest.Caller, in *listInput) (*rest.Reply[rest.List[Note]], error) {
	q := note.Query{From: in.From, To: in.To}
	for _, id := range in.Links {
		q.Links = append(q.Links, rest.ParseID(id))
	}
	notes, err := h.service.List(ctx, caller.Actor, q)
	return rest.ListOf(notes, "", show), err
}

func (h routes) create(ctx context.Context, caller rest.Caller, in *struct{ Body NoteRequest }) (*rest.Made[Note], error) {
	n, added, err := h.service.Add(ctx, caller.Actor, note.Note{Date: in.Body.Date, Text: in.Body.Text, Link: linkOf(in.Body.LinkID)})
	return &rest.Made[Note]{Status: rest.MadeStatus(added), Body: show(n)}, err
}

func (h routes) edit(ctx context.Context, caller rest.Caller, in *struct {
	ID   string `path:"id"`
	Body NoteEdit
}) (*rest.Reply[Note], error) {
	edit := note.Edit{Date: in.Body.Date, Text: in.Body.Text}
	if id := in.Body.LinkID.Value; id != nil {
		edit.Link = new(linkOf(id))
	}
	n, err := h.service.Change(ctx, caller.Actor, rest.ParseID(in.ID), edit)
	return &rest.Reply[Note]{Body: show(n)}, err
}

func (h routes) remove(ctx context.Context, caller rest.Caller, in *struct {
	ID string `path:"id"`
}) (*struct{}, error) {
	return nil, h.service.Delete(ctx, caller.Actor, rest.ParseID(in.ID))
}
