package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

func (h Routes) create(ctx context.Context, c rest.Caller, in *struct{ Body NewLink }) (*rest.Made[Link], error) {
	result, err := h.Links.Create(ctx, c.Actor, in.Body.request())
	shown, err := h.reply(ctx, result.Link, err)
	if err != nil {
		return nil, err
	}
	return &rest.Made[Link]{Status: rest.MadeStatus(result.Created), Body: shown.Body}, nil
}
