package links

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Page is the paging of a list.
type Page struct {
	Cursor string `query:"cursor" maxLength:"100" doc:"The next_cursor of the page before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
}

type listInput struct {
	Search string   `query:"search" maxLength:"2000" doc:"Words that the slug, title, tags or destination must all contain, whatever their letter case and accents."`
	Tags   []string `query:"tag,explode" doc:"Repeat it for links that carry all of several tags."`
	Domain string   `query:"domain" maxLength:"300"`
	Status string   `query:"status" enum:"active,archived,deleted" default:"active"`
	Sort   string   `query:"sort" enum:"newest,oldest,most_clicked,least_clicked" default:"newest"`
	Page
}

var shelves = map[string]link.Shelf{"active": link.Active, "archived": link.Archive, "deleted": link.Bin}

func (h Routes) list(ctx context.Context, c rest.Caller, in *listInput) (*rest.Reply[rest.List[Link]], error) {
	links, next, err := h.Links.List(ctx, c.Actor, link.Listing{
		Shelf: shelves[in.Status], Order: link.Order(in.Sort), Search: in.Search, Tags: in.Tags, Domain: in.Domain,
		Cursor: in.Cursor, Limit: in.Limit,
	})
	if err != nil {
		return nil, err
	}
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	return rest.ListOf(links, next, func(l link.Link) Link { return show(directory, l) }), nil
}

func (h Routes) get(ctx context.Context, c rest.Caller, in *ByID) (*rest.Reply[Link], error) {
	l, err := h.Links.Get(ctx, c.Actor, in.id())
	return h.reply(ctx, l, err)
}

// Tag is a tag that some link carries.
type Tag struct {
	Name string `json:"name"`
}

func (h Routes) tags(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Tag]], error) {
	tags, err := h.Links.Tags(ctx, c.Actor)
	return rest.ListOf(tags, "", func(name string) Tag { return Tag{Name: name} }), err
}

// HistoryEntry is one step in a link's history.
type HistoryEntry struct {
	ID     string      `json:"id"`
	At     time.Time   `json:"at"`
	Actor  string      `json:"actor" doc:"The name of the user or key at the time."`
	Action link.Action `json:"action" enum:"created,imported,edited,deleted,restored,taken_down,reinstated"`
	Edits  []link.Edit `json:"edits"`
}

func (h Routes) history(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Page
}) (*rest.Reply[rest.List[HistoryEntry]], error) {
	var before int64
	if in.Cursor != "" {
		if before = rest.ParseID(in.Cursor); before < 0 {
			return nil, fault.BadField("cursor", "The cursor is not one that an earlier page gave.")
		}
	}
	entries, err := h.Links.History(ctx, c.Actor, in.id(), before, in.Limit+1)
	var next string
	if len(entries) > in.Limit {
		entries, next = entries[:in.Limit], rest.ID(entries[in.Limit-1].ID)
	}
	return rest.ListOf(entries, next, func(e link.Entry) HistoryEntry {
		return HistoryEntry{ID: rest.ID(e.ID), At: e.At, Actor: e.Actor, Action: e.Action, Edits: rest.OrEmpty(e.Edits)}
	}), err
}
