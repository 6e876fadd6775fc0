package absuite

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func edit(t *testing.T, c harness.Client, l harness.Link, variants []harness.Object) {
	t.Helper()
	c.Call(t, http.MethodPatch, "/links/"+l.ID, harness.Object{"variants": variants}).Expect(t, http.StatusOK)
}

// served stores a click as a redirector records it, whatever the link's variants are at that time.
func served(t *testing.T, c harness.Client, slug string, at time.Time, variant, path string) {
	t.Helper()
	file := fmt.Sprintf("slug,time,ip,user_agent,variant,destination\n%s,%s,10.9.9.9,Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0,%s,%s\n",
		slug, at.UTC().Format(time.RFC3339Nano), variant, shop+path)
	report := harness.Decode[struct{ Created int }](t, c.Call(t, http.MethodPost, "/imports/clicks", strings.NewReader(file)), http.StatusOK)
	harness.Equal(t, "imported clicks", report.Created, 1)
}

func secondTest(t *testing.T, c harness.Client) {
	l := c.Create(t, harness.Object{"url": shop, "pass_click_id": true, "variants": variants("/a", "/b")})
	seen := map[string]int{}
	for n := range 103 {
		path, id := visit(t, c, l, n)
		if seen[path]++; path == "/b" && seen[path] <= 25 {
			buy(t, c, id, 10)
		}
	}
	first := []arm{{"A", shop + "/a", seen["/a"], seen["/a"], 0}, {"B", shop + "/b", seen["/b"], seen["/b"], 25}}
	got := await(t, c, l, "", first...)
	harness.Equal(t, "the first test", []any{got.Winner, got.Needed, got.Tests}, []any{"B", new(0), []test{{Number: 1}}})

	pick := func(number int) harness.Reply {
		return c.Call(t, http.MethodPost, "/links/"+l.ID+"/winner", harness.Object{"variant": "B", "test": number})
	}
	pick(1).Expect(t, http.StatusOK)
	got = await(t, c, l, "", first...)
	harness.Equal(t, "after its end", []any{got.Winner, got.Needed == nil, got.Test.Picked, got.Test.EndedAt != nil}, []any{"B", true, "B", true})

	// Even the very same variants are a new test.
	edit(t, c, l, variants("/a", "/b"))
	got = await(t, c, l, "", arm{Name: "A", Destination: shop + "/a"}, arm{Name: "B", Destination: shop + "/b"})
	harness.Equal(t, "the second test", []any{got.Winner, got.Test, len(got.Tests)}, []any{"", test{Number: 2}, 2})
	harness.Equal(t, "a pick from a stale page", harness.Decode[harness.Problem](t, pick(1), http.StatusConflict).Code, "test_ended")
	served(t, c, l.Slug, time.Now(), "A", "/a")
	await(t, c, l, "", arm{"A", shop + "/a", 1, 1, 0}, arm{Name: "B", Destination: shop + "/b"})
	harness.Equal(t, "the first test's winner", await(t, c, l, "&test=1", first...).Winner, "B")
	c.Call(t, http.MethodGet, "/stats/variants?test=3&link="+l.ID, nil).Expect(t, http.StatusNotFound)
}

func edits(t *testing.T, c harness.Client) {
	l := c.Create(t, harness.Object{"url": shop, "pass_click_id": true, "variants": variants("/a", "/b")})
	seen, n := map[string]int{}, 0
	visitUntil := func(want string) {
		harness.Eventually(t, time.Minute, "a visit to "+want, want, func() string {
			n++
			path, _ := visit(t, c, l, n)
			seen[path]++
			return path
		})
	}
	visitUntil("/a")
	edit(t, c, l, []harness.Object{{"name": "B", "url": shop + "/b", "weight": 1}, {"name": "A", "url": shop + "/a", "weight": 0}})
	c.Call(t, http.MethodPost, "/links/bulk", harness.Object{"ids": []string{l.ID}, "action": "tag", "tags": []string{`"field":"variants"`}}).Expect(t, http.StatusNoContent)
	visitUntil("/b")

	// These visits begin while the redirector may still have the old variants.
	edit(t, c, l, []harness.Object{{"name": "A", "url": shop + "/b", "weight": 0}, {"name": "B", "url": shop + "/c", "weight": 1}})
	visitUntil("/c")
	served(t, c, l.Slug, time.Now(), "B", "/b")
	await(t, c, l, "&test=1", arm{"B", shop + "/b", seen["/b"] + 1, seen["/b"] + 1, 0}, arm{"A", shop + "/a", seen["/a"], seen["/a"], 0})
	got := await(t, c, l, "", arm{Name: "A", Destination: shop + "/b"}, arm{"B", shop + "/c", 1, 1, 0})
	harness.Equal(t, "the tests", []any{len(got.Tests), got.Test, got.Tests[1].Picked}, []any{2, test{Number: 2}, ""})
}

func importedTest(t *testing.T, c harness.Client) {
	const file = "url,created_at,variants\n" + shop + `,2025-01-01,"[{""url"":""` + shop + `/a"",""weight"":1},{""url"":""` + shop + `/b"",""weight"":1}]"`
	c.Call(t, http.MethodPost, "/imports/links", strings.NewReader(file)).Expect(t, http.StatusOK)
	l := harness.Get[harness.List[harness.Link]](t, c, "/links").Items[0]
	served(t, c, l.Slug, time.Now().Add(-time.Hour), "A", "/a")
	served(t, c, l.Slug, time.Now(), "B", "/b")
	c.Call(t, http.MethodPost, "/imports/links", strings.NewReader(file)).Expect(t, http.StatusOK)
	got := await(t, c, l, "", arm{Name: "A", Destination: shop + "/a"}, arm{"B", shop + "/b", 1, 1, 0})
	harness.Equal(t, "the tests", got.Tests, []test{{Number: 1}})
}

func repeatedClicks(t *testing.T, c harness.Client) {
	l := c.Create(t, harness.Object{"url": shop, "pass_click_id": true, "variants": variants("/a", "/b")})
	seen, buyers, eager := map[string]int{}, map[string]int{}, 0
	for n := range 209 {
		path, id := visit(t, c, l, n)
		switch seen[path]++; seen[path] % 10 {
		case 1, 2, 3:
			buy(t, c, id, 10)
			if buyers[path]++; path == "/b" {
				eager = n
			}
		case 4:
			buy(t, c, id, -10)
		}
	}
	for i := range 150 {
		if _, id := visit(t, c, l, eager); i < 3 {
			buy(t, c, id, 10)
		}
	}
	got := await(t, c, l, "", arm{"A", shop + "/a", seen["/a"], seen["/a"], buyers["/a"]}, arm{"B", shop + "/b", seen["/b"] + 150, seen["/b"], buyers["/b"]})
	harness.Equal(t, "no winner, and none soon", []any{got.Winner, got.Needed == nil || *got.Needed > 5000}, []any{"", true})
	rates := harness.Get[harness.List[struct {
		Rate float64 `json:"conversion_rate"`
	}]](t, c, "/stats/variants?link="+l.ID).Items
	harness.Equal(t, "B's rate", rates[1].Rate, float64(buyers["/b"])/float64(seen["/b"]))
}
