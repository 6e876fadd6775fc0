package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

func (h Routes) update(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body LinkEdit
}) (*rest.Reply[Link], error) {
	l, err := h.Links.Update(ctx, c.Actor, in.id(), in.Body.changes())
	return h.reply(ctx, c, l, err)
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
	_, err := h.apply(ctx, c, action)
	return &struct{}{}, err
}

func (h Routes) restore(ctx context.Context, c rest.Caller, in *ByID) (*rest.Reply[Link], error) {
	if _, err := h.Links.Restore(ctx, c.Actor, []int64{in.id()}); err != nil {
		return nil, err
	}
	l, err := h.Links.Get(ctx, c.Actor, in.id())
	return h.reply(ctx, c, l, err)
}

// Winner names the variant that all visitors go to from now on.
type Winner struct {
	Variant string `json:"variant"`
	Test    int    `json:"test,omitempty" minimum:"1" doc:"The number of the test that is meant. If it is no longer running, the answer is 409."`
}

func (h Routes) pickWinner(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body Winner
}) (*rest.Reply[Link], error) {
	l, err := h.Links.PickWinner(ctx, c.Actor, in.id(), in.Body.Variant, in.Body.Test)
	return h.reply(ctx, c, l, err)
}
