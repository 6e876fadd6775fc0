package api

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/api/internal/auditlog"
	"github.com/hoptrail/hoptrail/api/internal/rest"
)

func TestEveryChangingRouteIsLoggedOrDeclaredNotToBe(t *testing.T) {
	reply := httptest.NewRecorder()
	New(Config{}).ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/openapi.json", nil))
	var document struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal(reply.Body.Bytes(), &document); err != nil || len(document.Paths) == 0 {
		t.Fatalf("the document has no paths (%v)", err)
	}
	for path, methods := range document.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + strings.TrimPrefix(path, rest.Prefix)
			if method != "get" && !auditlog.Declared(route) {
				t.Errorf("say in api/internal/auditlog/rules.go whether %s is logged", route)
			}
		}
	}
	if auditlog.Declared("POST /keys/{id}/renew") || auditlog.Declared("POST /linksets") {
		t.Error("a route that nobody has declared passes for a declared one")
	}
}
