// Package hooksuite holds the tests of webhooks and chat, which both sizes must pass.
package hooksuite

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Env lets a process reach the suite's receivers, and lets a visit name its address.
var Env = []string{"HOPTRAIL_OUTBOUND_ALLOW=127.0.0.1", "HOPTRAIL_TRUSTED_PROXIES=127.0.0.0/8"}

const patience = 3 * time.Minute

// Hook is a webhook as the API shows it, and the server that receives it.
type Hook struct {
	ID, URL, Secret string
	Enabled, Gone   bool
	Waiting, Failed int
	FailingSince    *time.Time `json:"failing_since"`

	server *httptest.Server
	mu     sync.Mutex
	all    []Request
}

// Request is one that a receiver has had.
type Request struct {
	At     time.Time
	Header http.Header
	Query  url.Values
	Body   []byte
	Status int
}

// Event is the body of a json request.
type Event struct {
	Type string
	Data Data
}

// Data has the fields of every type of event.
type Data struct {
	ID, Slug, Action, Name string
	ShortURL               string `json:"short_url"`
	CustomerID             string `json:"customer_id"`
	Amount                 float64
	Bot                    bool
	Dimensions             map[string]string
	Link                   harness.Link
	Items                  []Data
}

// Answer decides about a receiver's nth request, counted from 0. It returns the status and the body.
type Answer func(n int, r *http.Request) (int, string)

// OK accepts every request.
func OK(int, *http.Request) (int, string) { return http.StatusOK, "" }

// Add starts a receiver, and adds a webhook for it.
func Add(t testing.TB, c harness.Client, fields harness.Object, answer Answer) *Hook {
	t.Helper()
	h := &Hook{}
	h.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		h.mu.Lock()
		n := len(h.all)
		h.all = append(h.all, Request{At: time.Now(), Header: r.Header, Query: r.URL.Query(), Body: body})
		h.mu.Unlock()
		status, text := answer(n, r)
		h.mu.Lock()
		h.all[n].Status = status
		h.mu.Unlock()
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text)
	}))
	t.Cleanup(func() {
		h.server.Listener.Close()
		h.server.CloseClientConnections()
		h.server.Close()
	})
	fields["url"] = h.server.URL + "/hook/" + Token + "?key=" + Token
	harness.Must(t, json.Unmarshal(c.Call(t, http.MethodPost, "/webhooks", fields).Expect(t, http.StatusCreated).Body, h))
	return h
}

// Token is in the URL of every receiver.
const Token = "token-of-the-receiver"

// Requests returns the requests so far.
func (h *Hook) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.all)
}

// Event verifies a request with the Standard Webhooks library, and returns its event.
func (h *Hook) Event(t testing.TB, r Request) (e Event) {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(h.Secret)
	harness.Must(t, err)
	harness.Must(t, verifier.Verify(r.Body, r.Header))
	harness.Must(t, json.Unmarshal(r.Body, &e))
	return e
}

// Expect waits until the accepted events are as wanted, in any order. Each is its type and its link's slug.
func (h *Hook) Expect(t testing.TB, want ...string) {
	t.Helper()
	slices.Sort(want)
	harness.Eventually(t, patience, "events", want, func() (got []string) {
		for _, r := range h.Requests() {
			if e := h.Event(t, r); r.Status == http.StatusOK {
				for _, item := range e.items() {
					got = append(got, e.Type+" "+item.Slug+item.Link.Slug)
				}
			}
		}
		slices.Sort(got)
		return got
	})
}

func (e Event) items() []Data {
	if e.Data.Items != nil {
		return e.Data.Items
	}
	return []Data{e.Data}
}

// Delivery is an entry of a webhook's log.
type Delivery struct {
	ID, State string
	MessageID string `json:"message_id"`
	Tries     []struct {
		Status        int
		Answer, Error string
	}
}

// AwaitLog waits until the newest delivery has a state and so many tries.
func (h *Hook) AwaitLog(t testing.TB, c harness.Client, state string, tries int) (newest Delivery) {
	t.Helper()
	harness.Eventually(t, patience, "the newest delivery", [2]any{state, tries}, func() [2]any {
		if log := harness.Get[harness.List[Delivery]](t, c, "/webhooks/"+h.ID+"/deliveries").Items; len(log) > 0 {
			newest = log[0]
		}
		return [2]any{newest.State, len(newest.Tries)}
	})
	return newest
}
