package rest

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

// Call is a request that has been admitted and read.
type Call struct {
	// Route is such as "PATCH /keys/{id}".
	Route  string
	Caller Caller
	// In points to the handler's input.
	In any
}

// Observer is told of a call before its handler runs. What it returns, unless that is nil, is then given the outcome.
// Its error refuses the call.
type Observer func(context.Context, Call) (func(out any, err error), error)

// Reader runs the handler of a GET route for a caller, with no parameters, and without the route's check of access.
type Reader func(ctx context.Context, caller Caller) (out any, err error)

// Reader returns the reader of a path, or nil if it has no GET route.
func (r *Router) Reader(path string) Reader { return r.readers[path] }

type handlerOf[In, Out any] = func(context.Context, Caller, *In) (*Out, error)

// observed notes a GET route's handler as a reader, and shows the calls of any other to the router's observer.
func observed[In, Out any](r *Router, op huma.Operation, handler handlerOf[In, Out]) handlerOf[In, Out] {
	if op.Method == http.MethodGet {
		r.readers[op.Path] = func(ctx context.Context, caller Caller) (any, error) { return handler(ctx, caller, new(In)) }
		return handler
	}
	return func(ctx context.Context, caller Caller, in *In) (*Out, error) {
		if r.Observer == nil {
			return handler(ctx, caller, in)
		}
		done, err := r.Observer(ctx, Call{Route: op.Method + " " + op.Path, Caller: caller, In: in})
		if err != nil {
			return nil, err
		}
		out, err := handler(ctx, caller, in)
		if done != nil {
			done(out, err)
		}
		return out, err
	}
}
