package surface

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type document struct {
	Paths      map[string]map[string]operation
	Components struct {
		Schemas         map[string]*schema
		SecuritySchemes map[string]struct{ Name, Scheme string }
	}
}

type operation struct {
	Parameters []struct {
		Name, In string
		Required bool
		Schema   *schema
	}
	RequestBody body
	Responses   map[string]body
	Security    []map[string]any
}

type body struct {
	Content map[string]struct{ Schema *schema }
}

type schema struct {
	Ref string `json:"$ref"`
	// Type is a name or a list of names.
	Type                any
	Enum                []any
	Required            []string
	Properties          map[string]*schema
	Items               *schema
	AnyOf, OneOf, AllOf []*schema
}

// documentedRoutes lists the OpenAPI document route by route, so that a schema may be renamed or split.
func documentedRoutes(t *testing.T, c harness.Client) (lines []string) {
	reply, err := c.Do(t.Context(), http.MethodGet, c.AdminURL+"/api/openapi.json", nil)
	harness.Must(t, err)
	doc := harness.Decode[document](t, reply, http.StatusOK)
	for route, methods := range doc.Paths {
		for method, op := range methods {
			for _, line := range doc.describe(op) {
				lines = append(lines, strings.TrimSpace(strings.ToUpper(method)+" "+route+" "+line))
			}
		}
	}
	// Every route has the same errors.
	return append(lines, doc.fields("error ", doc.Components.Schemas["Problem"], false, nil)...)
}

func (d document) describe(op operation) []string {
	lines := []string{""}
	for _, schemes := range op.Security {
		for name := range schemes {
			scheme := d.Components.SecuritySchemes[name]
			lines = append(lines, "credential "+scheme.Scheme+scheme.Name)
		}
	}
	for _, p := range op.Parameters {
		lines = append(lines, d.fields(p.In+" "+p.Name, p.Schema, true, nil)...)
		if !p.Required {
			lines = append(lines, p.In+" "+p.Name+" optional")
		}
	}
	for media, content := range op.RequestBody.Content {
		lines = append(lines, d.fields("request "+path.Base(media)+" ", content.Schema, true, nil)...)
	}
	for status, response := range op.Responses {
		if status == "default" {
			continue
		}
		lines = append(lines, status)
		for media, content := range response.Content {
			lines = append(lines, d.fields(status+" "+path.Base(media)+" ", content.Schema, false, nil)...)
		}
	}
	return lines
}

// fields lists a value's types and choices, and those of all that it holds. A request may also rely on leaving a field
// out, and on sending null. within holds the schemas on the way here, in case one holds itself.
func (d document) fields(at string, s *schema, request bool, within []string) (lines []string) {
	if s == nil || slices.Contains(within, s.Ref) {
		return nil
	}
	if s.Ref != "" {
		return d.fields(at, d.Components.Schemas[path.Base(s.Ref)], request, append(slices.Clip(within), s.Ref))
	}
	types, ok := s.Type.([]any)
	if !ok {
		types = []any{s.Type}
	}
	for _, name := range types {
		if name != nil && (request || name != "null") {
			lines = append(lines, fmt.Sprint(strings.TrimSpace(at), " ", name))
		}
	}
	for _, choice := range s.Enum {
		lines = append(lines, fmt.Sprint(at, " = ", choice))
	}
	for name, property := range s.Properties {
		lines = append(lines, d.fields(at+"."+name, property, request, within)...)
		if request && !slices.Contains(s.Required, name) {
			lines = append(lines, at+"."+name+" optional")
		}
	}
	for _, part := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf) {
		lines = append(lines, d.fields(at, part, request, within)...)
	}
	return append(lines, d.fields(at+"[]", s.Items, request, within)...)
}
