package harness

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Answer returns a redirect's status and Location, as in "302 https://example.com/", or else the status alone.
func (r Reply) Answer() string {
	return strings.TrimSpace(fmt.Sprint(r.Status, " ", r.Header.Get("Location")))
}

// Answers fails the test unless a visit gets the answer, written as Reply.Answer does.
func (c Client) Answers(t testing.TB, path, want string, headers ...string) {
	t.Helper()
	if got := c.Visit(t, path, headers...).Answer(); got != want {
		t.Errorf("%.200s gave %.200q, want %.200q", path, got, want)
	}
}

// ReadMetric returns the value of a series, such as `hoptrail_redirector_responses_total{status="302"}`, or 0 if the
// process has not reported it yet.
func (c Client) ReadMetric(ctx context.Context, series string) (float64, error) {
	reply, err := c.Do(ctx, http.MethodGet, c.AdminURL+"/metrics", nil)
	for line := range strings.Lines(string(reply.Body)) {
		if value, ok := strings.CutPrefix(line, series+" "); ok {
			return strconv.ParseFloat(strings.TrimSpace(value), 64)
		}
	}
	return 0, err
}
