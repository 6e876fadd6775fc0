// Package transfers serves the routes that import and export files.
package transfers

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

type routes struct {
	router   *rest.Router
	transfer *transfer.Service
	stats    *stats.Service
}

// Mount adds the routes under /imports and /exports.
func Mount(r *rest.Router, service *transfer.Service, statistics *stats.Service) {
	h := routes{r, service, statistics}
	rest.Handle(r, rest.Editor, h.importOperation(transfer.Links, "importLinks", "Import links"),
		func(ctx context.Context, caller rest.Caller, in *linkImportParams) (*huma.StreamResponse, error) {
			choices := transfer.Choices{Tags: in.Tags, LinkPerRow: in.LinkPerRow}
			if in.TrackConversions != "" {
				choices.TrackConversions = new(in.TrackConversions == "true")
			}
			return h.importFile(ctx, caller, transfer.Links, &in.ImportParams, choices)
		})
	rest.Handle(r, rest.Editor, h.importOperation(transfer.Clicks, "importClicks", "Import click history"),
		func(ctx context.Context, caller rest.Caller, in *clickImportParams) (*huma.StreamResponse, error) {
			return h.importFile(ctx, caller, transfer.Clicks, &in.ImportParams, transfer.Choices{Slug: in.Slug})
		})
	h.mountExports()
}

// ImportParams are the options of both imports.
type ImportParams struct {
	DryRun    bool            `query:"dry_run" doc:"Reports what would happen, and stores nothing."`
	Domain    string          `query:"domain" doc:"Stands for rows that name no domain, or one that is not registered. The default is the default domain."`
	Map       []string        `query:"map,explode" maxItems:"100" doc:"A field, a colon, and a column's name or number, such as url:Landing page. With no column the field is left out."`
	Fix       []string        `query:"fix,explode" maxItems:"1000" doc:"A line, a column's number and the text to read in that cell, such as 14:2:https://example.com/."`
	Encoding  string          `query:"encoding" doc:"Of text with no byte-order mark, such as gbk or windows-1252. The default is UTF-8."`
	Worksheet string          `query:"worksheet" doc:"The sheet of a workbook to read. The default is the one with the best header."`
	DateOrder sheet.DateOrder `query:"date_order" enum:"dmy,mdy" doc:"Whether the day or the month comes first in 03/04/2024. Needed only if the file does not show it."`
	Zone      string          `query:"tz" doc:"The IANA time zone of times that name none. The default is UTC, or the zone that a result sheet remembers."`
	Result    sheet.Format    `query:"result" enum:"csv,xlsx,ndjson" doc:"Answers with the result sheet: each row of the file with its short URL, or its error and line."`
	Progress  bool            `query:"progress" doc:"Answers with one JSON event on each line while the import runs."`

	request *http.Request
}

// Resolve implements huma.Resolver. It keeps the request to stream its body, which huma would read into memory.
func (p *ImportParams) Resolve(ctx huma.Context) []error {
	p.request = humagin.Unwrap(ctx).Request
	return nil
}

type linkImportParams struct {
	ImportParams
	Tags       []string `query:"tag,explode" maxItems:"50" doc:"Goes on every new link, beside the tags of its row."`
	LinkPerRow bool     `query:"link_per_row" doc:"Gives each row with no slug a link of its own, even if another row has the same URL and settings."`

	TrackConversions string `query:"track_conversions" enum:"true,false" doc:"The pass_click_id of new links whose row has none. The default is the workspace's."`
}

type clickImportParams struct {
	ImportParams
	Slug string `query:"slug" doc:"The link of rows that name none."`
}

// ImportReport is the answer to an import.
type ImportReport transfer.Report

func (h routes) importOperation(kind transfer.Kind, id, summary string) huma.Operation {
	schemas := h.router.API.OpenAPI().Components.Schemas
	content := fileContent()
	content["application/json"] = &huma.MediaType{Schema: schemas.Schema(reflect.TypeFor[ImportReport](), true, "")}
	// OpenAPI 3.1 cannot describe the lines of a stream, so this describes one line.
	content[sheet.NDJSON.ContentType()].Schema = &huma.Schema{
		AnyOf: []*huma.Schema{schemas.Schema(reflect.TypeFor[ImportEvent](), true, ""), rest.File().Schema},
	}
	return huma.Operation{
		OperationID: id, Method: http.MethodPost, Path: "/imports/" + string(kind), Summary: summary, Tags: []string{tag},
		Description: "The body is a CSV file, a workbook or NDJSON, whatever its Content-Type. A bad row does not stop the others, nothing is " +
			"overwritten, and running a file again adds nothing. The fields are " + strings.Join(kind.Fields(), ", ") + ".",
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": rest.File()}},
		Responses: map[string]*huma.Response{
			"200": {Description: "The report; with result, the result sheet; with progress, an ImportEvent on each line", Content: content},
		},
	}
}

func (h routes) importFile(ctx context.Context, caller rest.Caller, kind transfer.Kind, in *ImportParams, choices transfer.Choices) (*huma.StreamResponse, error) {
	if err := sheet.CheckSize(in.request.ContentLength); err != nil {
		return nil, err
	}
	choices.Map, choices.Domain, choices.DateOrder, choices.Zone = in.Map, in.Domain, in.DateOrder, in.Zone
	job, err := h.transfer.Open(ctx, caller.Actor, kind, in.request.Body, transfer.Options{
		Choices: choices, DryRun: in.DryRun, Fixes: in.Fix, Encoding: in.Encoding, Worksheet: in.Worksheet,
	})
	if err != nil {
		// A browser that is still sending would see a broken connection in place of the cause.
		_, _ = io.CopyN(io.Discard, in.request.Body, 256<<20)
		return nil, err
	}
	return h.router.Stream(func(w http.ResponseWriter) error {
		defer job.Close()
		switch {
		case in.Progress:
			return h.narrate(ctx, job, in.Result, w)
		case in.Result != "":
			return sendResultSheet(ctx, job, in.Result, w)
		}
		report, err := job.Run(ctx, transfer.Output{})
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(report)
	}), nil
}

// sendResultSheet finishes the import first, so that its counts can go into headers.
func sendResultSheet(ctx context.Context, job *transfer.Import, format sheet.Format, w http.ResponseWriter) error {
	file, err := sheet.NewScratch()
	if err != nil {
		return err
	}
	defer file.Close()
	report, err := job.Run(ctx, transfer.Output{Sheet: file, SheetFormat: format})
	if err != nil {
		return err
	}
	for name, count := range map[string]int{"Created": report.Created, "Unchanged": report.Unchanged, "Failed": report.Failed} {
		w.Header().Set("X-Import-"+name, strconv.Itoa(count))
	}
	attach(w, "import-result", format)
	_, err = io.Copy(w, file.Content())
	return err
}
