package rest

import (
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// Made is the response of a route that is safe to repeat: 201 for a new thing, and 200 for the one that an earlier
// request made.
type Made[T any] struct {
	Status int
	Body   T
}

// MadeStatus returns the status of a Made.
func MadeStatus(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}

// CreatedOrFound documents both statuses of a route that answers with a Made.
func CreatedOrFound[T any](r *Router, op huma.Operation) huma.Operation {
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: r.API.OpenAPI().Components.Schemas.Schema(t, true, "")}}
	}
	op.DefaultStatus = http.StatusCreated
	// huma adds its own default response only to a route with a single status.
	op.Responses = map[string]*huma.Response{
		"200":     {Description: "Made by an earlier request", Content: content("application/json", reflect.TypeFor[T]())},
		"default": {Description: "Error", Content: content("application/problem+json", reflect.TypeFor[Problem]())},
	}
	return op
}
