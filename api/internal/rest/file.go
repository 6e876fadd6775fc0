package rest

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
)

// File documents a body that is not JSON.
func File() *huma.MediaType {
	return &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
}

// Stream answers with a problem if write fails before its first byte. After it the connection is broken, so that a
// part of a file cannot pass for the whole.
func (r *Router) Stream(write func(http.ResponseWriter) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		w := humagin.Unwrap(ctx).Writer
		err := write(w)
		if err == nil {
			return
		}
		problem := r.Problem(ctx.Context(), ctx.Operation().OperationID, err)
		if w.Written() {
			panic(http.ErrAbortHandler)
		}
		w.Header().Del("Content-Disposition")
		problem.Write(w)
	}}
}
