package statistics

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const (
	// sendLimit is how long a client may take over an answer that is held in memory, and so keep a turn from others.
	sendLimit = 2 * time.Minute
	sendPiece = 16 << 10
)

// InTurn makes a route hold a turn of the statistics until its reply is sent.
func InTurn(r *rest.Router, service *stats.Service, work stats.Work, op huma.Operation) huma.Operation {
	op.Middlewares = append(op.Middlewares, func(request huma.Context, next func(huma.Context)) {
		ctx := request.Context()
		err := service.InTurn(ctx, rest.CallerOf(ctx).Actor, work, func(ctx context.Context) error {
			next(huma.WithContext(request, ctx))
			return nil
		})
		if err != nil {
			r.Problem(ctx, op.OperationID, err).Write(humagin.Unwrap(request).Writer)
		}
	})
	return op
}

// limitSending breaks the connection of a client that keeps reading, but too slowly to finish within sendLimit.
func limitSending(request huma.Context, next func(huma.Context)) {
	c := humagin.Unwrap(request)
	c.Writer = &limitedWriter{ResponseWriter: c.Writer}
	next(request)
}

type limitedWriter struct {
	gin.ResponseWriter
	began time.Time
}

func (w *limitedWriter) Write(reply []byte) (written int, err error) {
	if w.began.IsZero() {
		w.began = time.Now()
	}
	for piece := range slices.Chunk(reply, sendPiece) {
		if time.Since(w.began) > sendLimit {
			panic(http.ErrAbortHandler)
		}
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
