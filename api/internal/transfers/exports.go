package transfers

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/conversions"
	"github.com/hoptrail/hoptrail/api/internal/links"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

const tag = "Import and export"

type linkExportParams struct {
	Format sheet.Format `query:"format" default:"csv" enum:"csv,xlsx,ndjson"`
	Tags   []string     `query:"tag,explode" maxItems:"50" doc:"Keeps the links that have all of these tags."`
	Domain string       `query:"domain"`
	Folder string       `query:"folder" maxLength:"20" doc:"A folder's id, or none for the links in no folder."`
}

type clickExportParams struct {
	statistics.Params
	RowParams
}

type conversionExportParams struct {
	conversions.Selection
	RowParams
}

// RowParams are what the exports of clicks and conversions share.
type RowParams struct {
	Format sheet.Format `query:"format" default:"csv" enum:"csv,xlsx,ndjson,parquet"`
	Cursor string       `query:"cursor" maxLength:"200" doc:"start, or the X-Next-Cursor of the last export that arrived whole. The file then holds the rows that are new or changed since, with the columns key and deleted."`
}

// readEmptyCursor takes "cursor=" for the start, since that is what a job sends that has saved none yet.
func (p *RowParams) readEmptyCursor(ctx huma.Context) {
	if address := ctx.URL(); p.Cursor == "" && address.Query().Has("cursor") {
		p.Cursor = transfer.Start
	}
}

// Resolve implements huma.Resolver.
func (p *conversionExportParams) Resolve(ctx huma.Context) []error {
	p.readEmptyCursor(ctx)
	return p.Selection.Resolve(ctx)
}

type whoClickedParams struct {
	Tag    string       `query:"tag" required:"true" doc:"The tag of the mailing's links."`
	From   string       `query:"from" doc:"A date, or an instant in RFC 3339. It is included. The default is the first click."`
	To     string       `query:"to" doc:"A date, which is included, or an instant, which is not. The default is today."`
	Zone   string       `query:"tz" default:"UTC" doc:"The IANA time zone of dates, and of the times in the file." example:"Asia/Shanghai"`
	Format sheet.Format `query:"format" default:"csv" enum:"csv,xlsx,ndjson"`
}

// Resolve implements huma.Resolver. Unlike a report, an export leaves out nothing unless it is asked to.
func (p *clickExportParams) Resolve(ctx huma.Context) []error {
	p.From, p.Traffic = cmp.Or(p.From, stats.Beginning), cmp.Or(ctx.Query("traffic"), string(clickstore.All))
	p.readEmptyCursor(ctx)
	return p.Params.Resolve(ctx)
}

// exportOperation describes a download that counts against the limit on queries until its last byte is sent.
func (h routes) exportOperation(path, id, summary, description string) huma.Operation {
	return statistics.InTurn(h.router, h.stats, stats.Download, huma.Operation{
		OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Description: description, Tags: []string{tag},
		Responses: map[string]*huma.Response{"200": {Description: "The file", Content: fileContent()}},
	})
}

// rowsOperation describes an export that takes RowParams.
func (h routes) rowsOperation(path, id, summary, description string) huma.Operation {
	op := h.exportOperation(path, id, summary, description)
	file := op.Responses["200"]
	file.Content[sheet.Parquet.ContentType()] = rest.File()
	file.Headers = map[string]*huma.Param{transfer.CursorHeader: {
		Description: "The cursor of the next export, if this one was given one.", Schema: &huma.Schema{Type: huma.TypeString},
	}}
	return op
}

func (h routes) mountExports() {
	rest.Handle(h.router, rest.Viewer, h.exportOperation("/exports/links", "exportLinks", "Export links",
		"Every link that is not deleted, with its settings. A password is never exported, only the fact that there is one."), h.exportLinks)
	rest.Handle(h.router, rest.Viewer, statistics.WithFilters(h.rowsOperation("/exports/clicks", "exportClicks", "Export clicks",
		"One row for each click, with its id and dimensions. By default it holds all clicks ever, of people and of bots.")), h.exportClicks)
	rest.Handle(h.router, rest.Viewer, conversions.Selecting(h.rowsOperation("/exports/conversions", "exportConversions", "Export conversions and refunds",
		"One row for each conversion and refund, with its order and customer ids.")), h.exportConversions)
	rest.Handle(h.router, rest.Viewer, h.exportOperation("/exports/who-clicked", "exportWhoClicked", "Export who clicked",
		"One row for each link of a tag, clicked or not, with its people's clicks, the first and the last of them, and scanners and other bots apart."), h.exportWhoClicked)
	for _, param := range h.router.API.OpenAPI().Paths[rest.Prefix+"/exports/clicks"].Get.Parameters {
		switch param.Name {
		case "traffic":
			param.Schema.Default = clickstore.All
			param.Description = "Whose clicks to export."
		case "from":
			param.Description = "A date, or an instant in RFC 3339. It is included. The default is the first click."
		default:
			continue
		}
		param.Schema.Description = param.Description
	}
}

func (h routes) exportLinks(ctx context.Context, caller rest.Caller, in *linkExportParams) (*huma.StreamResponse, error) {
	return h.router.Stream(func(w http.ResponseWriter) error {
		attach(w, "links", in.Format)
		return h.transfer.ExportLinks(ctx, caller.Actor, transfer.LinkFilter{Tags: in.Tags, Domain: in.Domain, Folder: links.FolderFilter(in.Folder)}, in.Format, w)
	}), nil
}

func (h routes) exportClicks(ctx context.Context, caller rest.Caller, in *clickExportParams) (*huma.StreamResponse, error) {
	req, err := in.Request(caller.Actor)
	if err != nil {
		return nil, err
	}
	return h.exportRows(ctx, transfer.Rows{Kind: transfer.Clicks, View: req}, in.RowParams)
}

func (h routes) exportConversions(ctx context.Context, caller rest.Caller, in *conversionExportParams) (*huma.StreamResponse, error) {
	req, err := in.Request(caller.Actor)
	if err != nil {
		return nil, err
	}
	return h.exportRows(ctx, transfer.Rows{Kind: transfer.Conversions, View: req, Customer: in.CustomerID, ExternalID: in.ExternalID}, in.RowParams)
}

func (h routes) exportRows(ctx context.Context, rows transfer.Rows, in RowParams) (*huma.StreamResponse, error) {
	rows.Cursor = in.Cursor
	export, err := h.transfer.Prepare(ctx, h.stats, rows)
	if err != nil {
		return nil, err
	}
	return h.router.Stream(func(w http.ResponseWriter) error {
		attach(w, string(rows.Kind), in.Format)
		if export.Next != "" {
			w.Header().Set(transfer.CursorHeader, export.Next)
		}
		err := export.Write(ctx, in.Format, w)
		if err != nil {
			// An answer with no rows must not move a job on.
			w.Header().Del(transfer.CursorHeader)
		}
		return err
	}), nil
}

func (h routes) exportWhoClicked(ctx context.Context, caller rest.Caller, in *whoClickedParams) (*huma.StreamResponse, error) {
	req := stats.Request{Actor: caller.Actor, From: cmp.Or(in.From, stats.Beginning), To: in.To, Zone: in.Zone}
	q, err := h.stats.Resolve(ctx, req)
	if err != nil {
		return nil, err
	}
	zone, err := req.Location()
	if err != nil {
		return nil, err
	}
	return h.router.Stream(func(w http.ResponseWriter) error {
		attach(w, "who-clicked", in.Format)
		return h.transfer.ExportWhoClicked(ctx, q, in.Tag, zone, in.Format, w)
	}), nil
}

func attach(w http.ResponseWriter, name string, format sheet.Format) {
	w.Header().Set("Content-Type", format.ContentType())
	w.Header().Set("Content-Disposition", `attachment; filename="hoptrail-`+name+"-"+time.Now().UTC().Format(time.DateOnly)+"."+string(format)+`"`)
}

func fileContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"text/csv": rest.File(), sheet.XLSX.ContentType(): rest.File(), sheet.NDJSON.ContentType(): rest.File()}
}
