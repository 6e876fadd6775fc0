package harness

import (
	"net/http"
	"testing"
)

// NewFolder makes a folder and returns its id.
func (c Client) NewFolder(t testing.TB, fields Object) string {
	t.Helper()
	return Decode[struct{ ID string }](t, c.Call(t, http.MethodPost, "/folders", fields), http.StatusCreated).ID
}
