//go:build cluster

package cluster_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAChangeReachesBothRedirectorsWithinASecond(t *testing.T) {
	for _, redis := range []string{"with Redis", "without Redis", "while Redis is down"} {
		t.Run(redis, func(t *testing.T) {
			s := cluster.Fresh(t)
			proxy := interpose(t, &s.Redis)
			harness.Must(t, proxy.Start())
			if redis == "without Redis" {
				s.Redis = ""
			}
			api, first, second := s.Prepare(t, "api"), s.Prepare(t, "redirector"), s.Prepare(t, "redirector")
			cluster.StartTogether(t, api, first, second)
			expect := func(want string) {
				t.Helper()
				deadline := time.Now().Add(time.Second)
				for _, r := range []*harness.Process{first, second} {
					harness.Eventually(t, time.Until(deadline), "the answer", want, func() string { return r.Visit(t, "/menu").Answer() })
				}
			}
			expect("404")
			path := "/links/" + api.Create(t, harness.Object{"url": "https://example.com/old", "slug": "menu"}).ID
			expect("302 https://example.com/old")
			if redis == "while Redis is down" {
				proxy.Stop()
			}
			api.Call(t, http.MethodPatch, path, harness.Object{"url": "https://example.com/new"}).Expect(t, http.StatusOK)
			expect("302 https://example.com/new")
			api.Call(t, http.MethodDelete, path, nil).Expect(t, http.StatusNoContent)
			expect("404")

			// Redis comes back with the first version, which a redirector with an empty cache must not believe.
			if redis == "while Redis is down" {
				harness.Must(t, proxy.Start())
			}
			first.Kill()
			harness.Must(t, first.Start())
			first.Visit(t, "/menu").Expect(t, http.StatusNotFound)
		})
	}
}

// inParallel makes calls from many goroutines, and counts their outcomes.
func inParallel(calls int, call func(i int) string) map[string]int {
	var mu sync.Mutex
	var group sync.WaitGroup
	outcomes := map[string]int{}
	for i := range calls {
		group.Go(func() {
			outcome := call(i)
			mu.Lock()
			defer mu.Unlock()
			outcomes[outcome]++
		})
	}
	group.Wait()
	return outcomes
}

func TestTwoAPIsNeverShareACodeOrASlug(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	apis := []*harness.Process{s.Prepare(t, "api"), s.Prepare(t, "api")}
	cluster.StartTogether(t, apis...)
	create := func(calls int, fields func(i int) harness.Object) (statuses map[string]int, distinct int) {
		var slugs sync.Map
		statuses = inParallel(calls, func(i int) string {
			reply, err := apis[i%2].Send(t.Context(), http.MethodPost, "/links", fields(i))
			var l harness.Link
			if json.Unmarshal(reply.Body, &l) == nil && l.Slug != "" {
				slugs.Store(l.Slug, true)
			}
			return fmt.Sprint(reply.Status, " ", err)
		})
		for range slugs.Range {
			distinct++
		}
		return statuses, distinct
	}

	statuses, codes := create(500, func(i int) harness.Object { return harness.Object{"url": fmt.Sprint("https://example.com/", i)} })
	harness.Equal(t, "different URLs", statuses, map[string]int{"201 <nil>": 500})
	harness.Equal(t, "their codes", codes, 500)

	statuses, codes = create(30, func(int) harness.Object { return harness.Object{"url": "https://example.com/same"} })
	harness.Equal(t, "one URL", statuses, map[string]int{"201 <nil>": 1, "200 <nil>": 29})
	harness.Equal(t, "its codes", codes, 1)

	statuses, _ = create(30, func(i int) harness.Object {
		return harness.Object{"url": fmt.Sprint("https://example.com/sale/", i), "slug": "sale"}
	})
	harness.Equal(t, "one slug", statuses, map[string]int{"201 <nil>": 1, "409 <nil>": 29})
}

func TestAClickLimitIsExactOverTwoRedirectorsWithNoCollector(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	api, redirectors := s.Prepare(t, "api"), []*harness.Process{s.Prepare(t, "redirector"), s.Prepare(t, "redirector")}
	cluster.StartTogether(t, append(redirectors, api)...)
	l := api.Create(t, harness.Object{"url": "https://example.com/", "max_clicks": 5})
	statuses := inParallel(100, func(i int) string {
		reply, err := api.Do(t.Context(), http.MethodGet, redirectors[i%2].LinksURL+"/"+l.Slug, nil, "User-Agent", harness.Browser)
		return fmt.Sprint(reply.Status, " ", err)
	})
	harness.Equal(t, "answers", statuses, map[string]int{"302 <nil>": 5, "410 <nil>": 95})

	s.Start(t, "collector")
	awaitAsOf(t, api.Client)
	harness.Equal(t, "clicks", harness.Get[harness.Summary](t, api.Client, "/stats/summary").Clicks, 5)
}
