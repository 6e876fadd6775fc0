package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"
)

// Key is the initial API key of every process.
const Key = "test-key-0123456789-abcdefghijklmnop"

// Browser is the user agent of a person's desktop browser.
const Browser = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36"

// Client calls the API and visits links. It never follows a redirect.
type Client struct {
	LinksURL string
	AdminURL string
	// Key is sent to the API unless it is empty.
	Key string
	// Headers are names and values that are sent to the API.
	Headers []string
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

var web = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       10 * time.Minute,
}

// Do sends a request. headers are names and values in turn.
func (c Client) Do(ctx context.Context, method, url string, body io.Reader, headers ...string) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return Reply{}, err
	}
	for i := 0; i+1 < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := web.Do(req)
	if err != nil {
		return Reply{}, err
	}
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	return Reply{Status: resp.StatusCode, Header: resp.Header, Body: content}, err
}

// Send calls a route under /api/v1. An io.Reader is sent as it is, and any other body as JSON.
func (c Client) Send(ctx context.Context, method, path string, body any) (Reply, error) {
	var headers []string
	if c.Key != "" {
		headers = []string{"Authorization", "Bearer " + c.Key}
	}
	content, raw := body.(io.Reader)
	if body != nil && !raw {
		encoded, err := json.Marshal(body)
		if err != nil {
			return Reply{}, err
		}
		content, headers = bytes.NewReader(encoded), append(headers, "Content-Type", "application/json")
	}
	return c.Do(ctx, method, c.AdminURL+"/api/v1"+path, content, append(headers, c.Headers...)...)
}

// Call is Send for a test.
func (c Client) Call(t testing.TB, method, path string, body any) Reply {
	t.Helper()
	reply, err := c.Send(t.Context(), method, path, body)
	Must(t, err)
	return reply
}

// Visit asks for a path, such as "/menu?x=1", as Browser unless the headers say otherwise.
func (c Client) Visit(t testing.TB, path string, headers ...string) Reply {
	t.Helper()
	reply, err := c.Do(t.Context(), http.MethodGet, c.LinksURL+path, nil, append([]string{"User-Agent", Browser}, headers...)...)
	Must(t, err)
	return reply
}

// Decode fails the test unless the reply has the status, and returns its JSON body.
func Decode[T any](t testing.TB, r Reply, status int) T {
	t.Helper()
	var value T
	Must(t, json.Unmarshal(r.Expect(t, status).Body, &value))
	return value
}

// Expect fails the test unless the reply has the status.
func (r Reply) Expect(t testing.TB, status int) Reply {
	t.Helper()
	if r.Status != status {
		t.Fatalf("status %d, want %d: %.500s", r.Status, status, r.Body)
	}
	return r
}
