package single

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestAPurgedLinkLeavesEveryAnswerAtOnce(t *testing.T) {
	t.Parallel()
	statsuite.Purge(t, harness.Serve(t, harness.GeoIPFlags(t)...).Client)
}

func TestUnreadAnswersOfOneReportWaitForEachOtherAndForNobodyElse(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	greedy, other := p.Share(t, harness.Object{"link_id": l.ID}), p.Share(t, harness.Object{"link_id": l.ID})

	// An answer has 47,000 buckets, each with a comparison. Its 10 MB are more than the sockets' buffers take.
	const series = "/api/v1/stats/timeseries?from=1970-01-01&to=2099-12-31&versus=country=DE"
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	begun := make(chan *http.Response, 6)
	for range cap(begun) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.AdminURL+series, nil)
		harness.Must(t, err)
		request.Header.Set(greedy.Headers[0], greedy.Headers[1])
		go func() {
			if response, err := http.DefaultTransport.RoundTrip(request); err == nil { //nolint:bodyclose // It ends with ctx.
				begun <- response
			}
		}()
	}
	next := func() *http.Response {
		select {
		case response := <-begun:
			harness.Equal(t, "status", response.StatusCode, http.StatusOK)
			return response
		case <-ctx.Done():
			t.Fatal("no further answer began")
			return nil
		}
	}
	first := next()
	defer next().Body.Close()

	// Building the same answer for others takes as long as a third would have taken to begin.
	for _, c := range []harness.Client{p.Client, other} {
		c.Call(t, http.MethodGet, series[len("/api/v1"):], nil).Expect(t, http.StatusOK)
	}
	harness.Equal(t, "further answers begun while two are unread", len(begun), 0)
	first.Body.Close()
	next().Body.Close()
}
