package rest

import "context"

// CallerOf returns who made a request, for a middleware of a route that was added with Handle.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}
