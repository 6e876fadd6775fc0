package links

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Page is the paging of a list.
type Page struct {
	Cursor string `query:"cursor" maxLength:"100" doc:"The next_cursor of the page before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
}

// Filters pick the links of a list.
type Filters struct {
	Search string   `query:"search" maxLength:"2000" doc:"Words that the slug, title, tags or destination must all contain, whatever their letter case and accents."`
	Tags   []string `query:"tag,explode" doc:"Repeat it for links that carry all of several tags."`
	Domain string   `query:"domain" maxLength:"300"`
	Status string   `query:"status" enum:"active,archived,deleted" default:"active"`

	NotTags    []string `query:"tag.not,explode" doc:"Leaves out the links that carry any of these tags."`
	Folder     string   `query:"folder" maxLength:"20" doc:"A folder's id, or none for the links in no folder."`
	ExternalID string   `query:"external_id" maxLength:"1000" doc:"Matched exactly. As with any filter, status says which links are looked at."`
	CreatedBy  string   `query:"created_by" maxLength:"30" doc:"me, or a link's created_by."`
	Broken     string   `query:"broken" enum:"true,false" doc:"Only the links whose destinations are broken, or only the others."`

	hasExternalID bool
}

// Resolve implements huma.Resolver. It tells an empty external_id from none.
func (f *Filters) Resolve(ctx huma.Context) []error {
	url := ctx.URL()
	f.hasExternalID = url.Query().Has("external_id")
	return nil
}

func (f *Filters) listing() link.Listing {
	in := link.Listing{
		Shelf: shelves[f.Status], Search: f.Search, Tags: f.Tags, NotTags: f.NotTags, Domain: f.Domain,
		Folder: FolderFilter(f.Folder), CreatedBy: f.CreatedBy,
	}
	if f.Broken != "" {
		in.Broken = new(f.Broken == "true")
	}
	if f.hasExternalID {
		in.ExternalID = &f.ExternalID
	}
	return in
}

type listInput struct {
	Filters
	Sort string `query:"sort" enum:"newest,oldest,most_clicked,least_clicked" default:"newest"`
	Page
}

var shelves = map[string]link.Shelf{"active": link.Active, "archived": link.Archive, "deleted": link.Bin}

func (h Routes) list(ctx context.Context, c rest.Caller, in *listInput) (*rest.Reply[rest.List[Link]], error) {
	listing := in.listing()
	listing.Order, listing.Cursor, listing.Limit = link.Order(in.Sort), in.Cursor, in.Limit
	links, next, err := h.Links.List(ctx, c.Actor, listing)
	if err != nil {
		return nil, err
	}
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	return rest.ListOf(links, next, func(l link.Link) Link { return show(directory, l) }), nil
}

// LinkCount is the number of links in a list.
type LinkCount struct {
	Count int  `json:"count"`
	Exact bool `json:"exact" doc:"Counting stops after looking at 20,000 links. False means that the list has at least count."`
}

func (h Routes) count(ctx context.Context, c rest.Caller, in *Filters) (*rest.Reply[LinkCount], error) {
	count, err := h.Links.Count(ctx, c.Actor, in.listing())
	return &rest.Reply[LinkCount]{Body: LinkCount{Count: count.Links, Exact: count.Exact}}, err
}

func (h Routes) get(ctx context.Context, c rest.Caller, in *ByID) (*rest.Reply[Link], error) {
	l, err := h.Links.Get(ctx, c.Actor, in.id())
	return h.reply(ctx, c, l, err)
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
