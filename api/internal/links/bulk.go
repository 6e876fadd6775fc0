package links

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// BulkChange does one thing to many links.
type BulkChange struct {
	IDs    []string `json:"ids" minItems:"1" maxItems:"1000"`
	Action string   `json:"action" enum:"archive,unarchive,delete,restore,purge,tag,untag,track,untrack,move,expire" doc:"track and untrack turn pass_click_id on and off."`
	Tags   []string `json:"tags,omitempty" maxItems:"50" doc:"For tag and untag."`

	FolderID  rest.Clearable[string]    `json:"folder_id,omitempty" doc:"For move. Null is no folder."`
	ExpiresAt rest.Clearable[time.Time] `json:"expires_at,omitempty" doc:"For expire. Null is never."`

	IfDeleted bool `json:"if_deleted,omitempty" doc:"For purge: answer 409 and purge nothing unless every link is in the bin."`
	Report    bool `json:"report,omitempty" doc:"Answer 200 with the links that changed, in place of 204."`
}

// BulkReport says what a bulk change did.
type BulkReport struct {
	Changed []string `json:"changed" doc:"The ids of the links that changed. The others were as asked already."`
}

type bulkReply struct {
	Status int
	Body   *BulkReport
}

// withBulkReport documents both answers of the bulk route.
func withBulkReport(r *rest.Router, op huma.Operation) huma.Operation {
	schemas := r.API.OpenAPI().Components.Schemas
	// huma adds the report to the 200, and its own default response only to a route with a single status.
	op.Responses = map[string]*huma.Response{
		"204": {Description: "No Content"},
		"default": {Description: "Error", Content: map[string]*huma.MediaType{
			"application/problem+json": {Schema: schemas.Schema(reflect.TypeFor[rest.Problem](), true, "")},
		}},
	}
	return op
}

func (h Routes) bulk(ctx context.Context, c rest.Caller, in *struct{ Body BulkChange }) (*bulkReply, error) {
	changed, err := h.apply(ctx, c, in.Body)
	if err != nil {
		return nil, err
	}
	if !in.Body.Report {
		return &bulkReply{Status: http.StatusNoContent}, nil
	}
	report := &BulkReport{Changed: make([]string, len(changed))}
	for i, id := range changed {
		report.Changed[i] = rest.ID(id)
	}
	return &bulkReply{Status: http.StatusOK, Body: report}, nil
}

// apply returns the ids of the links that it changed.
func (h Routes) apply(ctx context.Context, c rest.Caller, change BulkChange) ([]int64, error) {
	purge := h.Links.Purge
	if change.IfDeleted {
		if change.Action != "purge" {
			return nil, fault.BadField("if_deleted", "if_deleted goes only with a purge.")
		}
		purge = h.Links.PurgeDeleted
	}
	ids := parseIDs(change.IDs)
	switch change.Action {
	case "archive", "unarchive":
		return h.Links.Archive(ctx, c.Actor, ids, change.Action == "archive")
	case "delete":
		return h.Links.Delete(ctx, c.Actor, ids)
	case "restore":
		return h.Links.Restore(ctx, c.Actor, ids)
	case "tag":
		return h.Links.Retag(ctx, c.Actor, ids, change.Tags, nil)
	case "untag":
		return h.Links.Retag(ctx, c.Actor, ids, nil, change.Tags)
	case "track", "untrack":
		return h.Links.Track(ctx, c.Actor, ids, change.Action == "track")
	case "move":
		if change.FolderID.Value == nil {
			return nil, fault.BadField("folder_id", "Send the folder_id to move the links to, or null for no folder.")
		}
		return h.Links.Move(ctx, c.Actor, ids, *folderID(change.FolderID))
	case "expire":
		if change.ExpiresAt.Value == nil {
			return nil, fault.BadField("expires_at", "Send the links' new expires_at, or null for never.")
		}
		return h.Links.Expire(ctx, c.Actor, ids, *change.ExpiresAt.Value)
	case "purge":
		return slices.Compact(slices.Sorted(slices.Values(ids))), purge(ctx, c.Actor, ids)
	}
	return nil, fault.BadField("action", "There is no action %.60q.", change.Action)
}
