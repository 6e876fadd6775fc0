package geo

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheLicenceKeyDoesNotFollowARedirect(t *testing.T) {
	received := make(chan string, 1)
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		received <- fmt.Sprint(r.URL, r.Header)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer storage.Close()
	u := updaterOf(t, "secret-key", http.RedirectHandler(storage.URL+"/city.tar.gz", http.StatusFound).ServeHTTP)
	if _, err := u.Update(t.Context()); err == nil || !strings.Contains(err.Error(), "403") {
		t.Fatalf("got %v", err)
	}
	if request := <-received; strings.Contains(request, u.Key) {
		t.Errorf("the other host got %s", request)
	}
}

func TestEndlessRedirectsEndTheDownload(t *testing.T) {
	u := updaterOf(t, "secret-key", http.RedirectHandler("/again", http.StatusFound).ServeHTTP)
	if _, err := u.Update(t.Context()); err == nil || !strings.Contains(err.Error(), "redirected 10 times") {
		t.Errorf("got %v", err)
	}
}
