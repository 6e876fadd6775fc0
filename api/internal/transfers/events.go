package transfers

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// ImportEvent is one line of an import's progress, with one of its fields set. An import keeps no state between
// requests, so any API process of a cluster can serve it.
type ImportEvent struct {
	File    *transfer.Survey `json:"file,omitempty" doc:"Comes first."`
	Done    int              `json:"done,omitempty" doc:"How many rows are done."`
	Sheet   []byte           `json:"sheet,omitempty" doc:"The next bytes of the result sheet."`
	Report  *ImportReport    `json:"report,omitempty" doc:"Comes last, unless a problem does."`
	Problem *rest.Problem    `json:"problem,omitempty"`
}

type events struct{ w http.ResponseWriter }

func (e events) send(event ImportEvent) error {
	if err := json.NewEncoder(e.w).Encode(event); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}

// Write sends a part of the result sheet.
func (e events) Write(part []byte) (int, error) {
	if len(part) == 0 {
		return 0, nil
	}
	return len(part), e.send(ImportEvent{Sheet: part})
}

func (h routes) narrate(ctx context.Context, job *transfer.Import, result sheet.Format, w http.ResponseWriter) error {
	w.Header().Set("Content-Type", sheet.NDJSON.ContentType())
	// Without this header, nginx buffers the events and no progress shows.
	w.Header().Set("X-Accel-Buffering", "no")
	e := events{w}
	if err := e.send(ImportEvent{File: &job.File}); err != nil {
		return err
	}
	// A failed send needs no handling: once the client has gone, the context ends and stops the import.
	out := transfer.Output{Progress: func(rows int) { _ = e.send(ImportEvent{Done: rows}) }}
	if result != "" {
		out.Sheet, out.SheetFormat = e, result
	}
	report, err := job.Run(ctx, out)
	if err != nil {
		return e.send(ImportEvent{Problem: h.router.Problem(ctx, "import", err)})
	}
	return e.send(ImportEvent{Report: (*ImportReport)(report)})
}
