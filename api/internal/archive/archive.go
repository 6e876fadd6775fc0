// Package archive serves the backup of the whole instance.
package archive

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/instance"
)

const mediaType = "application/zstd"

// Mount adds the route.
func Mount(r *rest.Router, service *instance.Service) {
	op := huma.Operation{
		Method: http.MethodGet, Path: "/admin/backup", OperationID: "download-backup", Tags: []string{"Admin"},
		Summary: "Download a backup",
		Description: "Streams one archive of every workspace's links, accounts, settings, clicks and conversions, for `hoptrail restore`. " +
			"It holds the instance's secrets. If the backup fails midway, the connection is cut.",
		Responses: map[string]*huma.Response{"200": {
			Description: "The archive.",
			Content:     map[string]*huma.MediaType{mediaType: rest.File()},
		}},
	}
	rest.Handle(r, rest.Admin, op, func(ctx context.Context, caller rest.Caller, _ *struct{}) (*huma.StreamResponse, error) {
		return r.Stream(func(w http.ResponseWriter) error {
			w.Header().Set("Content-Type", mediaType)
			w.Header().Set("Content-Disposition", "attachment; filename="+backup.FileName(time.Now()))
			return service.WriteBackup(ctx, caller.Actor, w)
		}), nil
	})
}
