package links

import (
	"cmp"
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

func (h Routes) create(ctx context.Context, c rest.Caller, in *struct{ Body NewLink }) (*rest.Made[Link], error) {
	result, err := h.Links.Create(ctx, c.Actor, in.Body.request())
	shown, err := h.reply(ctx, c, result.Link, err)
	if err != nil {
		return nil, err
	}
	return &rest.Made[Link]{Status: rest.MadeStatus(result.Created), Body: shown.Body}, nil
}

// duplicate takes the fields in which the copy is to differ.
func (h Routes) duplicate(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body *LinkEdit
}) (*rest.Reply[Link], error) {
	l, err := h.Links.Duplicate(ctx, c.Actor, in.id(), cmp.Or(in.Body, &LinkEdit{}).changes())
	return h.reply(ctx, c, l, err)
}
