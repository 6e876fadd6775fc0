package absuite

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// tracked says by title whether each of the workspace's links passes a click id.
func tracked(t *testing.T, c harness.Client) map[string]bool {
	t.Helper()
	byTitle := map[string]bool{}
	for _, l := range harness.Get[harness.List[struct {
		Title string
		On    bool `json:"pass_click_id"`
	}]](t, c, "/links").Items {
		byTitle[l.Title] = l.On
	}
	return byTitle
}

func trackByDefault(t *testing.T, c harness.Client, on bool) {
	t.Helper()
	saved := harness.Decode[struct {
		On bool `json:"track_conversions"`
	}](t, c.Call(t, http.MethodPatch, "/workspace", harness.Object{"track_conversions": on}), http.StatusOK)
	harness.Equal(t, "the saved default", saved.On, on)
}

func trackingDefault(t *testing.T, c harness.Client) {
	before := c.Create(t, harness.Object{"url": shop, "title": "before"})
	trackByDefault(t, c, true)
	c.Call(t, http.MethodPatch, "/workspace", harness.Object{"name": "Renamed"}).Expect(t, http.StatusOK)
	_, id := visit(t, c, c.Create(t, harness.Object{"url": shop, "title": "silent"}), 1)
	buy(t, c, id, 10)
	c.Create(t, harness.Object{"url": shop, "title": "refused", "pass_click_id": false})
	c.Call(t, http.MethodPost, "/links/batch", harness.Object{"links": []harness.Object{{"url": shop, "title": "batch"}}}).Expect(t, http.StatusOK)
	retried := harness.Decode[harness.Link](t, c.Call(t, http.MethodPost, "/links", harness.Object{"url": shop, "title": "before"}), http.StatusOK)
	harness.Equal(t, "the link of a retried request", retried.ID, before.ID)
	trackByDefault(t, c, false)
	c.Create(t, harness.Object{"url": shop, "title": "after"})
	harness.Equal(t, "tracked", tracked(t, c), map[string]bool{"before": false, "silent": true, "refused": false, "batch": true, "after": false})
}

func trackingInImports(t *testing.T, c harness.Client) {
	run := func(name, query string) string {
		file := strings.ReplaceAll("url,title,pass_click_id\nexample.com,@ yes,yes\nexample.com,@ no,no\nexample.com,@,\n", "@", name)
		return string(c.Call(t, http.MethodPost, "/imports/links?result=csv"+query, strings.NewReader(file)).Expect(t, http.StatusOK).Body)
	}
	run("plain", "")
	run("asked", "&track_conversions=true")
	trackByDefault(t, c, true)
	run("default", "")
	run("declined", "&track_conversions=false")
	// A file that is run again finds its links, and says so if it was asked to track one that does not.
	mentions := func(sheet string) int { return strings.Count(sheet, "pass_click_id") - 1 }
	harness.Equal(t, "notes on a repeat", []int{mentions(run("plain", "")), mentions(run("plain", "&track_conversions=true"))}, []int{0, 1})
	want := map[string]bool{"plain": false, "asked": true, "default": true, "declined": false}
	for _, name := range []string{"plain", "asked", "default", "declined"} {
		want[name+" yes"], want[name+" no"] = true, false
	}
	harness.Equal(t, "tracked", tracked(t, c), want)
	harness.Equal(t, "links", len(harness.Get[harness.List[harness.Link]](t, c, "/links").Items), len(want))
}

func trackingInBulk(t *testing.T, c harness.Client) {
	on, off := c.Create(t, harness.Object{"url": shop, "title": "on", "pass_click_id": true}), c.Create(t, harness.Object{"url": shop, "title": "off"})
	bulk := func(action string, ids ...string) []string {
		return harness.Decode[struct{ Changed []string }](t, c.Call(t, http.MethodPost, "/links/bulk", harness.Object{"ids": ids, "action": action, "report": true}), http.StatusOK).Changed
	}
	harness.Equal(t, "turned on", bulk("track", on.ID, off.ID), []string{off.ID})
	harness.Equal(t, "turned off", bulk("untrack", on.ID), []string{on.ID})
	harness.Equal(t, "tracked", tracked(t, c), map[string]bool{"on": false, "off": true})
}

func conversionsKey(t *testing.T, c harness.Client) {
	c.Call(t, http.MethodPost, "/keys", harness.Object{"name": "Till", "conversions_only": true, "read_only": true}).Expect(t, http.StatusUnprocessableEntity)
	till := c.Anonymous()
	till.Key = harness.Decode[struct{ Key string }](t, c.Call(t, http.MethodPost, "/keys", harness.Object{"name": "Till", "conversions_only": true}), http.StatusCreated).Key
	type rights struct {
		ReadOnly        bool `json:"read_only"`
		ConversionsOnly bool `json:"conversions_only"`
	}
	harness.Equal(t, "the listed key", harness.Get[harness.List[rights]](t, c, "/keys").Items, []rights{{ConversionsOnly: true}})
	_, id := visit(t, c, c.Create(t, harness.Object{"url": shop, "pass_click_id": true}), 1)
	buy(t, till, id, 10)
	buy(t, till, id, -4)
	refused := harness.Decode[harness.Problem](t, till.Call(t, http.MethodGet, "/links", nil), http.StatusForbidden)
	harness.Equal(t, "the refusal", refused.Detail, "This API key may only report conversions.")
}
