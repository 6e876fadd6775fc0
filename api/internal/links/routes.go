// Package links serves the routes of links, tags, folders, UTM templates and domains.
package links

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Limits on request bodies. The first has room for every rule and variant at the longest URL.
const (
	maxLinkBytes  = 4 << 20
	maxBatchBytes = 32 << 20
)

// Routes translate between HTTP and the link service.
type Routes struct {
	Links  *link.Service
	Brands *brand.Service
	Base   link.Origin
}

// Mount adds the routes.
func (h Routes) Mount(r *rest.Router) {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary, Tags: []string{"Links"}, MaxBodyBytes: maxLinkBytes}
	}

	create := op(http.MethodPost, "/links", "create-link", "Create a link")
	create.Description = "Answers 200 and the existing link if the same request already made one that is still live and unedited. " +
		`A password, a click limit or "reuse": false always makes a new one.`
	rest.Handle(r, rest.Editor, rest.CreatedOrFound[Link](r, create), h.create)

	batch := op(http.MethodPost, "/links/batch", "create-links", "Create up to 1,000 links")
	batch.MaxBodyBytes, batch.SkipValidateBody = maxBatchBytes, true
	rest.Handle(r, rest.Editor, batch, func(ctx context.Context, c rest.Caller, in *struct{ Body LinkBatch }) (*rest.Reply[rest.List[BatchResult]], error) {
		return h.createMany(ctx, c, r, in.Body)
	})

	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/links", "list-links", "List and search links"), h.list)
	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/links/count", "count-links", "Count the links of a list"), h.count)
	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/links/{id}", "get-link", "Get a link"), h.get)
	rest.Handle(r, rest.Editor, op(http.MethodPatch, "/links/{id}", "update-link", "Edit a link"), h.update)
	rest.Handle(r, rest.Editor, op(http.MethodDelete, "/links/{id}", "delete-link", "Delete or purge a link"), h.delete)
	rest.Handle(r, rest.Editor, op(http.MethodPost, "/links/{id}/restore", "restore-link", "Restore a deleted link"), h.restore)
	rest.Handle(r, rest.Editor, withBulkReport(r, op(http.MethodPost, "/links/bulk", "change-links", "Change up to 1,000 links, all or none")), h.bulk)
	rest.Handle(r, rest.Editor, op(http.MethodPost, "/links/{id}/winner", "pick-winner", "End an A/B test with one variant"), h.pickWinner)
	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/links/{id}/history", "get-link-history", "See who changed what"), h.history)
	rest.Handle(r, rest.Viewer, op(http.MethodPost, "/links/{id}/test", "test-link", "See where a visitor would go, counting nothing"), h.test)
	rest.Handle(r, rest.Viewer, withImages(op(http.MethodGet, "/links/{id}/qr", "get-link-qr", "Get a link's QR code")), h.qr)
	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/tags", "list-tags", "List the workspace's tags"), h.tags)

	duplicate := op(http.MethodPost, "/links/{id}/duplicate", "duplicate-link", "Copy a link's settings to a new link")
	duplicate.DefaultStatus = http.StatusCreated
	rest.Handle(r, rest.Editor, duplicate, h.duplicate)
	rest.Handle(r, rest.Editor, op(http.MethodPost, "/links/replace", "replace-in-links", "Replace a host or prefix in up to 1,000 links, all or none"), h.replace)
	rest.Handle(r, rest.Editor, op(http.MethodPost, "/tags/rename", "rename-tags", "Rename a tag, or merge several"), h.renameTags)

	h.mountFolders(r)
	h.mountTemplates(r)
	h.mountDomains(r)
	h.mountModeration(r)
}

// ByID names a link or a domain in a route's path.
type ByID struct {
	ID string `path:"id"`
}

func (in ByID) id() int64 { return rest.ParseID(in.ID) }

// reply shows the link that a call to the service returned.
func (h Routes) reply(ctx context.Context, c rest.Caller, l link.Link, err error) (*rest.Reply[Link], error) {
	if err != nil {
		return nil, err
	}
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	shown := show(directory, l)
	if shown.SimilarSlug, err = h.Links.SimilarSlug(ctx, c.Actor, l); err != nil {
		return nil, err
	}
	return &rest.Reply[Link]{Body: shown}, nil
}
