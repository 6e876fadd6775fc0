package rest

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// Unchecked is a part of a request that is documented as a T, and that the handler checks by itself. Its route must
// set SkipValidateBody.
type Unchecked[T any] struct{ json.RawMessage }

// Schema implements huma.SchemaProvider.
func (Unchecked[T]) Schema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[T](), true, "")
}

// Check returns the part's value, or the problem that it would have got as a request of its own.
func (u Unchecked[T]) Check(r *Router) (value T, problem *Problem) {
	var sent any
	var findings huma.ValidateResult
	if json.Unmarshal(u.RawMessage, &sent) == nil {
		schemas, path := r.API.OpenAPI().Components.Schemas, huma.NewPathBuffer(nil, 0)
		path.Push("body")
		huma.Validate(schemas, u.Schema(schemas), path, huma.ModeWriteToServer, sent, &findings)
	}
	if err := json.Unmarshal(u.RawMessage, &value); err != nil && len(findings.Errors) == 0 {
		findings.Errors = append(findings.Errors, &huma.ErrorDetail{Location: "body", Message: err.Error()})
	}
	if len(findings.Errors) > 0 {
		problem = StatusProblem(http.StatusUnprocessableEntity, "", findings.Errors...)
	}
	return value, problem
}
