package rest

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// Route describes a route, such as "GET /me", with the status of its success.
func Route(tag, route string, status int, id, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	return huma.Operation{Method: method, Path: path, DefaultStatus: status, OperationID: id, Summary: summary, Tags: []string{tag}}
}
