package rest

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestABodyOfCountlessValuesIsRefusedBeforeItIsDecoded(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	r := NewRouter(gin.New(), nil, nil, slog.New(slog.DiscardHandler))
	Handle(r, Public, Route("Test", "POST /things", http.StatusNoContent, "things", "Take things"),
		func(context.Context, Caller, *struct{ Body []any }) (*struct{}, error) { return &struct{}{}, nil })
	for name, c := range map[string]struct {
		body   string
		status int
		says   string
	}{
		"empty objects":    {"[" + strings.Repeat("{},", maxValues) + "{}]", http.StatusBadRequest, "limit of 250000 values"},
		"commas in a text": {`["` + strings.Repeat(",", maxValues) + `"]`, http.StatusNoContent, ""},
	} {
		answer := httptest.NewRecorder()
		r.Engine.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodPost, Prefix+"/things", strings.NewReader(c.body)))
		if answer.Code != c.status || !strings.Contains(answer.Body.String(), c.says) {
			t.Errorf("%s: got %d %s, want %d %s", name, answer.Code, answer.Body, c.status, c.says)
		}
	}
}
