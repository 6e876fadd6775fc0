package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Tag is a tag that some link carries.
type Tag struct {
	Name  string `json:"name"`
	Count *int   `json:"count,omitempty" doc:"With counts=true: its links that are not deleted, up to 20,000."`
	Exact *bool  `json:"exact,omitempty" doc:"With counts=true: false if there are more links than were counted."`
}

type tagsInput struct {
	Counts bool   `query:"counts" doc:"Count each tag's links. The list then comes in pages. Without it, it has the first 10,000 tags."`
	Cursor string `query:"cursor" maxLength:"400" doc:"With counts: the next_cursor of the page before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"100" doc:"With counts: the length of a page."`
}

func (h Routes) tags(ctx context.Context, c rest.Caller, in *tagsInput) (*rest.Reply[rest.List[Tag]], error) {
	if in.Counts {
		tags, next, err := h.Links.CountTags(ctx, c.Actor, in.Cursor, in.Limit)
		return rest.ListOf(tags, next, func(t link.CountedTag) Tag { return Tag{Name: t.Name, Count: &t.Links, Exact: &t.Exact} }), err
	}
	tags, err := h.Links.Tags(ctx, c.Actor)
	return rest.ListOf(tags, "", func(name string) Tag { return Tag{Name: name} }), err
}

// TagRenaming replaces tags with one.
type TagRenaming struct {
	From []string `json:"from" minItems:"1" maxItems:"50"`
	To   string   `json:"to" doc:"If it is in use, or from has several tags, they are merged."`
}

// TagsRenamed says how far a renaming has got.
type TagsRenamed struct {
	Changed int  `json:"changed" doc:"How many links this request changed, up to 5,000."`
	Done    bool `json:"done" doc:"If false, send the same request again."`
}

func (h Routes) renameTags(ctx context.Context, c rest.Caller, in *struct{ Body TagRenaming }) (*rest.Reply[TagsRenamed], error) {
	changed, done, err := h.Links.RenameTags(ctx, c.Actor, in.Body.From, in.Body.To)
	return &rest.Reply[TagsRenamed]{Body: TagsRenamed{Changed: changed, Done: done}}, err
}
