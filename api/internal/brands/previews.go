package brands

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
)

// PreviewRequest names a page to read.
type PreviewRequest struct {
	URL       string `json:"url,omitempty" doc:"The link's own by default."`
	LinkID    string `json:"link_id,omitempty" doc:"The link that the preview is for, if it is saved."`
	MaxClicks int64  `json:"max_clicks,omitempty" doc:"The click limit that the link is about to get. With one, nothing is fetched."`
}

// FoundPreview is a card that was read from a destination.
type FoundPreview struct {
	Preview      link.Card `json:"preview"`
	ImageProblem string    `json:"image_problem,omitempty" doc:"Why the page's image was left out."`
}

func (h Routes) mountPreviews(r *rest.Router) {
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /previews", http.StatusOK, "readPreview", "Read a page's own preview, changing no link"), h.suggest)
	fill := rest.Route(tag, "POST /links/{id}/preview", http.StatusOK, "fillPreview", "Fill a link's preview and title from its destination")
	fill.Description = "Only what is empty is filled. The destination of a link with a click limit is never fetched."
	rest.Handle(r, rest.Editor, fill, h.fill)
}

func showFound(found brand.Found, err error) (*rest.Reply[FoundPreview], error) {
	return &rest.Reply[FoundPreview]{Body: FoundPreview{Preview: found.Card, ImageProblem: found.ImageProblem}}, err
}

func (h Routes) suggest(ctx context.Context, c rest.Caller, in *struct{ Body PreviewRequest }) (*rest.Reply[FoundPreview], error) {
	draft := brand.Draft{URL: in.Body.URL, MaxClicks: in.Body.MaxClicks}
	if in.Body.LinkID != "" {
		draft.Link = rest.ParseID(in.Body.LinkID)
	}
	return showFound(h.Brands.Suggest(ctx, c.Actor, draft))
}

func (h Routes) fill(ctx context.Context, c rest.Caller, in *struct {
	ID string `path:"id"`
}) (*rest.Reply[FoundPreview], error) {
	return showFound(h.Brands.Fill(ctx, c.Actor, rest.ParseID(in.ID)))
}
