// Package alertsuite holds the tests of alerts and of dead destinations, which both sizes must pass.
package alertsuite

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
)

// Env lets a process reach the suite's servers, and hurries its checks and alerts.
var Env = append([]string{"HOPTRAIL_CHECK_EVERY=1s", "HOPTRAIL_ALERTS_EVERY=200ms"}, hooksuite.Env...)

const patience = 3 * time.Minute

type object = harness.Object

// Site is a web site on loopback. A page answers 200 unless it is given another status.
type Site struct {
	URL string

	mu       sync.Mutex
	statuses map[string]int
	asked    map[string]int
}

// NewSite starts a site. Its page /go redirects to the parameter "to".
func NewSite(t testing.TB) *Site {
	s := &Site{statuses: map[string]int{}, asked: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.asked[r.URL.Path]++; r.URL.Path == "/go" {
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		} else if status := s.statuses[r.URL.Path]; status != 0 {
			w.WriteHeader(status)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Answer gives a page a status, and returns its address.
func (s *Site) Answer(path string, status int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statuses[path] = status
	return s.URL + path
}

// Asked returns how often a page has been asked for.
func (s *Site) Asked(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}

// Alert is the data of an alert event.
type Alert struct {
	Kind, Text                    string
	Count, Clicks, Usual, Dropped int
}

// Alerts returns the alerts of a kind that a webhook has had, each id once.
func Alerts(t testing.TB, h *hooksuite.Hook, kind string) (alerts []Alert) {
	t.Helper()
	var ids []string
	for _, r := range h.Requests() {
		var event struct{ Data Alert }
		harness.Must(t, json.Unmarshal(r.Body, &event))
		if id := r.Header.Get("Webhook-Id"); h.Event(t, r).Type == "alert" && event.Data.Kind == kind && !slices.Contains(ids, id) {
			ids, alerts = append(ids, id), append(alerts, event.Data)
		}
	}
	return alerts
}

// Await waits until a webhook has had so many alerts of a kind, and returns the last.
func Await(t testing.TB, h *hooksuite.Hook, kind string, n int) Alert {
	t.Helper()
	harness.Eventually(t, patience, kind+" alerts", n, func() int { return len(Alerts(t, h, kind)) })
	return Alerts(t, h, kind)[n-1]
}

// Listen adds a webhook for alerts.
func Listen(t testing.TB, c harness.Client, fields object) *hooksuite.Hook {
	t.Helper()
	fields["events"] = []string{"alert"}
	return hooksuite.Add(t, c, fields, hooksuite.OK)
}

// AwaitBroken waits until the filter finds just these slugs, newest first.
func AwaitBroken(t testing.TB, c harness.Client, want ...string) {
	t.Helper()
	harness.Eventually(t, patience, "the broken links", want, func() (slugs []string) {
		for _, l := range harness.Get[harness.List[harness.Link]](t, c, "/links?broken=true").Items {
			slugs = append(slugs, l.Slug)
		}
		return slugs
	})
}

// leads waits until a visit gets an answer, written as Reply.Answer does.
func leads(t testing.TB, c harness.Client, path, want string) {
	t.Helper()
	harness.Eventually(t, patience, path, want, func() string { return c.Visit(t, path).Answer() })
}
