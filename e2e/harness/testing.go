package harness

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Object is a JSON object.
type Object = map[string]any

// Link is a link as the API shows it.
type Link struct {
	ID        string     `json:"id"`
	URL       string     `json:"url"`
	Slug      string     `json:"slug"`
	Domain    string     `json:"domain"`
	ShortURL  string     `json:"short_url"`
	Custom    bool       `json:"custom"`
	Title     string     `json:"title"`
	Tags      []string   `json:"tags"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at"`
	Archived  bool       `json:"archived"`
	Clicks    int64      `json:"clicks"`
}

// List is a page of items.
type List[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor"`
}

// Problem is an error of the API.
type Problem struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Field  string `json:"field"`
}

// Summary holds the three numbers of the statistics.
type Summary struct {
	Clicks   int64 `json:"clicks"`
	Visitors int64 `json:"visitors"`
	Bots     int64 `json:"bots"`
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless got equals want.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// Eventually fails the test unless get returns want within the time.
func Eventually[T any](t testing.TB, within time.Duration, what string, want T, get func() T) {
	t.Helper()
	deadline := time.Now().Add(within)
	for {
		last := time.Now().After(deadline)
		if got := get(); last || cmp.Equal(want, got) {
			Equal(t, what, got, want)
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Prepare returns a process that is killed when the test ends. It is not started yet.
func Prepare(t testing.TB, role string, args ...string) *Process {
	t.Helper()
	p, err := NewProcess(t.TempDir(), role, args...)
	Must(t, err)
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			output := p.Output()
			t.Logf("%s printed:\n%s", role, output[max(0, len(output)-4000):])
		}
	})
	return p
}

// Serve starts "hoptrail serve" on an empty data folder.
func Serve(t testing.TB, args ...string) *Process {
	t.Helper()
	p := Prepare(t, "serve", args...)
	Must(t, p.Start())
	return p
}

// Create makes a new link.
func (c Client) Create(t testing.TB, fields Object) Link {
	t.Helper()
	return Decode[Link](t, c.Call(t, http.MethodPost, "/links", fields), http.StatusCreated)
}

// Get returns the JSON answer of a route.
func Get[T any](t testing.TB, c Client, path string) T {
	t.Helper()
	return Decode[T](t, c.Call(t, http.MethodGet, path, nil), http.StatusOK)
}

// AwaitSummary waits until the summary for a query string is as wanted.
func (c Client) AwaitSummary(t testing.TB, query string, want Summary) {
	t.Helper()
	Eventually(t, time.Minute, "summary of "+query, want, func() Summary { return Get[Summary](t, c, "/stats/summary?"+query) })
}
