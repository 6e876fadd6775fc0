package hooksuite

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Crash kills each process in turn, so many times, while links are made, clicked and converted, and while the receivers
// fail and hang. Then every event that is in the stores must have been accepted, and none may have had two ids.
func Crash(t *testing.T, c harness.Client, rounds int, processes ...*harness.Process) {
	var healed atomic.Bool
	flaky := func(n int, r *http.Request) (int, string) {
		switch {
		case healed.Load() || n%5 > 1:
			return http.StatusOK, ""
		case n%20 == 1:
			select {
			case <-r.Context().Done():
			case <-time.After(3 * time.Second):
			}
		}
		return http.StatusInternalServerError, ""
	}
	events := []string{"click", "conversion", "link.created"}
	hooks := []*Hook{Add(t, c, object{"events": events, "bots": true}, flaky), Add(t, c, object{"events": events, "bots": true, "batch": true}, flaky)}
	create(t, c, "busy", object{"pass_click_id": true})

	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	load.Go(func() { keepBusy(ctx, c) })
	for range rounds {
		for _, p := range processes {
			before := len(hooks[0].Requests())
			harness.Eventually(t, patience, "requests between the kills", true, func() bool { return len(hooks[0].Requests()) > before+20 })
			p.Kill()
			harness.Must(t, p.Start())
		}
	}
	stop()
	load.Wait()
	healed.Store(true)

	stopped := time.Now()
	harness.Eventually(t, patience, "as_of has passed the load", true, func() bool {
		return harness.Get[struct {
			AsOf time.Time `json:"as_of"`
		}](t, c, "/stats/status").AsOf.After(stopped)
	})
	for _, h := range hooks {
		var stored []string
		harness.Eventually(t, patience, "events that are only stored, or only accepted", []string(nil), func() []string {
			c.Call(t, "POST", "/webhooks/"+h.ID+"/retry", nil).Expect(t, 204)
			stored = slices.Concat(listed(t, c, "click", "/stats/clicks?traffic=all&"), listed(t, c, "conversion", "/conversions?"), listed(t, c, "link.created", "/links?"))
			accepted := h.accepted(t)
			var missing []string
			for _, event := range stored {
				if !accepted[event] {
					missing = append(missing, event)
				}
				delete(accepted, event)
			}
			return slices.AppendSeq(missing, maps.Keys(accepted))
		})
		t.Logf("%d events in %d requests", len(stored), len(h.Requests()))
	}
}

// keepBusy ignores failures, since the stores say afterwards what has happened.
func keepBusy(ctx context.Context, c harness.Client) {
	for i := 0; i < 20_000 && ctx.Err() == nil; i++ {
		time.Sleep(10 * time.Millisecond)
		visit, _ := c.Do(context.WithoutCancel(ctx), "GET", c.LinksURL+"/busy", nil, "User-Agent", harness.Browser)
		if landing, err := url.Parse(visit.Header.Get("Location")); err == nil && i%5 == 0 {
			_, _ = c.Send(context.WithoutCancel(ctx), "POST", "/conversions", object{"click_id": landing.Query().Get("hop_id"), "name": "sale"})
			_, _ = c.Send(context.WithoutCancel(ctx), "POST", "/links", object{"url": fmt.Sprint("https://example.com/", i)})
		}
	}
}

// accepted returns the events that were answered with 200. It fails the test if any request gave an event a second id,
// or an id a second content.
func (h *Hook) accepted(t *testing.T) map[string]bool {
	accepted, ids, contents := map[string]bool{}, map[string]string{}, map[string]string{}
	for _, r := range h.Requests() {
		e, id := h.Event(t, r), r.Header.Get("webhook-id")
		if earlier, seen := contents[id]; seen && earlier != string(r.Body) {
			t.Fatalf("%s came as %s and as %s", id, earlier, r.Body)
		}
		contents[id] = string(r.Body)
		for _, item := range e.items() {
			event := e.Type + " " + item.ID
			if earlier, seen := ids[event]; seen && earlier != id {
				t.Fatalf("%s came under %s and under %s", event, earlier, id)
			}
			if ids[event] = id; r.Status == http.StatusOK {
				accepted[event] = true
			}
		}
	}
	return accepted
}

func listed(t *testing.T, c harness.Client, kind, route string) (events []string) {
	for cursor := ""; ; {
		page := harness.Get[harness.List[struct{ ID string }]](t, c, route+"limit=200&cursor="+url.QueryEscape(cursor))
		for _, item := range page.Items {
			events = append(events, kind+" "+item.ID)
		}
		if cursor = page.NextCursor; cursor == "" {
			return events
		}
	}
}
