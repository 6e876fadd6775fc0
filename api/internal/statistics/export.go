package statistics

import (
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

type exportInput struct {
	ComparedParams
	IntervalParam
	Format sheet.Format `query:"format" default:"csv" enum:"csv,xlsx"`
	By     []string     `query:"by,explode" maxItems:"30" doc:"The breakdowns to include. The default is every dimension that has a value."`
}

func exportOperation() huma.Operation {
	op := WithFilters(operation("export", "exportStats", "Download a view as a spreadsheet"))
	op.Description = "A workbook has a sheet for the summary, one for the series and one for each breakdown. " +
		"A CSV file has the same rows in one table, and its first column tells them apart."
	file := rest.File()
	op.Responses = map[string]*huma.Response{
		"200": {Description: "The file", Content: map[string]*huma.MediaType{"text/csv": file, sheet.XLSX.ContentType(): file}},
	}
	return op
}

func (h routes) export(ctx context.Context, caller rest.Caller, in *exportInput) (*huma.StreamResponse, error) {
	req, err := in.Request(caller.Actor)
	if err != nil {
		return nil, err
	}
	var dimensions []clickstore.Dimension
	for _, by := range in.By {
		dimensions = append(dimensions, clickstore.Dimension(by))
	}
	report, err := h.service.Report(ctx, req, in.Interval, dimensions)
	if err != nil {
		return nil, err
	}
	rates, err := h.service.Rates(ctx, caller.Actor)
	if err != nil {
		return nil, err
	}
	write := writeCSV
	if in.Format == sheet.XLSX {
		write = writeWorkbook
	}
	period := report.Summary.Period
	name := "hoptrail-" + period.From.Format(time.DateOnly) + "-to-" + period.To.Add(-time.Millisecond).Format(time.DateOnly) + "." + string(in.Format)
	return h.router.Stream(func(w http.ResponseWriter) error {
		w.Header().Set("Content-Type", in.Format.ContentType())
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		return write(w, layOut(req, report, rates))
	}), nil
}
