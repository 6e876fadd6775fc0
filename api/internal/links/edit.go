package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
)

func (h Routes) update(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body LinkEdit
}) (*rest.Reply[Link], error) {
	l, err := h.Links.Update(ctx, c.Actor, in.id(), in.Body.fields(in.Body.URL))
	return h.reply(ctx, l, err)
}

func (h Routes) delete(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Purge     bool `query:"purge" doc:"Free the slug and erase the clicks. This cannot be undone."`
	IfDeleted bool `query:"if_deleted" doc:"With purge: answer 409 unless the link is in the bin."`
}) (*struct{}, error) {
	action := BulkChange{IDs: []string{in.ID}, Action: "delete", IfDeleted: in.IfDeleted}
	if in.Purge {
		action.Action = "purge"
	}
	return h.bulk(ctx, c, &struct{ Body BulkChange }{action})
}

func (h Routes) restore(ctx context.Context, c rest.Caller, in *ByID) (*rest.Reply[Link], error) {
	links, err := h.Links.Restore(ctx, c.Actor, []int64{in.id()})
	if err != nil {
		return nil, err
	}
	return h.reply(ctx, links[0], nil)
}

// Winner names the variant that all visitors go to from now on.
type Winner struct {
	Variant string `json:"variant"`
}

func (h Routes) pickWinner(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body Winner
}) (*rest.Reply[Link], error) {
	l, err := h.Links.PickWinner(ctx, c.Actor, in.id(), in.Body.Variant)
	return h.reply(ctx, l, err)
}

// BulkChange does one thing to many links.
type BulkChange struct {
	IDs    []string `json:"ids" minItems:"1" maxItems:"1000"`
	Action string   `json:"action" enum:"archive,unarchive,delete,restore,purge,tag,untag"`
	Tags   []string `json:"tags,omitempty" maxItems:"50" doc:"For tag and untag."`

	IfDeleted bool `json:"if_deleted,omitempty" doc:"For purge: answer 409 and purge nothing unless every link is in the bin."`
}

func (h Routes) bulk(ctx context.Context, c rest.Caller, in *struct{ Body BulkChange }) (*struct{}, error) {
	purge := h.Links.Purge
	if in.Body.IfDeleted {
		if in.Body.Action != "purge" {
			return nil, fault.BadField("if_deleted", "if_deleted goes only with a purge.")
		}
		purge = h.Links.PurgeDeleted
	}
	ids := make([]int64, len(in.Body.IDs))
	for i, id := range in.Body.IDs {
		ids[i] = rest.ParseID(id)
	}
	var err error
	switch action := in.Body.Action; action {
	case "archive", "unarchive":
		_, err = h.Links.Archive(ctx, c.Actor, ids, action == "archive")
	case "delete":
		_, err = h.Links.Delete(ctx, c.Actor, ids)
	case "restore":
		_, err = h.Links.Restore(ctx, c.Actor, ids)
	case "purge":
		err = purge(ctx, c.Actor, ids)
	case "tag":
		_, err = h.Links.Retag(ctx, c.Actor, ids, in.Body.Tags, nil)
	case "untag":
		_, err = h.Links.Retag(ctx, c.Actor, ids, nil, in.Body.Tags)
	}
	return &struct{}{}, err
}
